import { DoctorPage } from '@/components/doctor/doctor-page';
import { prefetched } from '../prefetch';

export default prefetched(DoctorPage, (trpc, { profile, fact, lost }) => [
  !fact && trpc.doctor.lost.queryOptions({ profile, dismissed: lost === 'dismissed' }),
  !fact && trpc.doctor.health.queryOptions({ profile }),
]);
