import { CheckupPage } from '@/components/checkup/checkup-page';
import { prefetched } from '../prefetch';

// A check-up may start the models or call the user's endpoint, so the browser asks for it.
export default prefetched(CheckupPage, () => []);
