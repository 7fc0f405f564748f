export { DoctorPage as default } from '@/components/doctor/doctor-page';
