import { eraseText } from '../erase/erase-text';
import { bringBackProfile } from '../install/restore-points/bring-back';
import { createPoint } from '../install/restore-points/create-point';
import { restoreFile } from '../install/restore-points/restore-file';
import { exportHome } from '../install/uninstall/export-home';

/** The services that a job can run in a process of its own. */
export const WORK = { eraseText, createPoint, restoreFile, bringBackProfile, exportHome };

export type Work = typeof WORK;
