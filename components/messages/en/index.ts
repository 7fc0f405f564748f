import { agents } from './agents';
import { access, notifications, service } from './always-on';
import { checkup } from './checkup';
import { doctor } from './doctor';
import { history } from './history';
import { meaning } from './meaning';
import { memory } from './memory';
import { overview } from './overview';
import { pending } from './pending';
import { profiles } from './profiles';
import { providers } from './providers';
import { sessions } from './sessions';
import { settings } from './settings';
import { common, nav, shell } from './shell';
import { skills } from './skills';
import { update } from './update';

export const en = {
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
