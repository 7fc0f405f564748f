import type { chardet } from 'jschardet';

export function loadDetector(): typeof chardet;
