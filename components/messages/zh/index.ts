import { agents, agentsErrors } from './agents';
import { access, alwaysOnErrors, notifications, service } from './always-on';
import { checkup, checkupErrors } from './checkup';
import { doctor, doctorErrors } from './doctor';
import { coreErrors } from './errors';
import { history } from './history';
import { meaning, meaningErrors } from './meaning';
import { memory } from './memory';
import { overview } from './overview';
import { pending, pendingErrors } from './pending';
import { profiles } from './profiles';
import { providers, providersErrors } from './providers';
import { sessions, sessionsErrors } from './sessions';
import { settings } from './settings';
import { common, nav, shell } from './shell';
import { skills, skillsErrors } from './skills';
import { update } from './update';
import { updateErrors } from './update-errors';

export const zh = {
  common,
  nav,
  shell,
  overview,
  profiles,
  memory,
  history,
  pending,
  skills,
  settings,
  sessions,
  doctor,
  checkup,
  meaning,
  providers,
  agents,
  update,
  notifications,
  access,
  service,
};

export const zhErrors = {
  ...coreErrors,
  ...pendingErrors,
  ...skillsErrors,
  ...sessionsErrors,
  ...doctorErrors,
  ...checkupErrors,
  ...meaningErrors,
  ...providersErrors,
  ...agentsErrors,
  ...updateErrors,
  ...alwaysOnErrors,
};
