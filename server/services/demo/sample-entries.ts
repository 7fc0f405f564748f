/** The demo's invented notes. Other features' samples refer to them by name. */
export const DEMO_NOTES = {
  machine: 'The laptop runs Fedora with fish as the shell; containers run under Podman, not Docker.',
  orchardStack: 'Project orchard is a Go service with a SvelteKit front end.',
  orchardDatabase: 'Project orchard keeps its data in PostgreSQL 17 on port 5544.',
  orchardTests: 'Project orchard runs its tests with make check.',
  preview:
    'The preview server is kestrel-1. It is rebuilt every night at 02:00. Ask before restarting it during work hours.',
  nas: '家里的 NAS 地址是 nas.home.arpa，照片放在 photos 共享目录，每周日凌晨自动备份。',
  reviews: 'Pull requests stay under 400 lines and get a short description that says why.',
  reviewsAgain: 'Keep pull requests under 400 lines, with a short description saying why.',
  release:
    'To release orchard:\n1. Run make check and read the coverage report.\n2. Update the changelog and raise the version in VERSION.\n3. Tag the commit and push the tag.\n4. Watch the pipeline until the image is published.\n5. Announce the version in the team channel.',
  recipes: 'Recipes live in ~/notes/kitchen, one Markdown file each, with weights in grams.',
  coffee: '咖啡豆每月一号补货，偏好浅烘的云南豆。',
  expired:
    'The boiler engineer is coming on 14 March 2025 between 08:00 and 12:00; the hall cupboard has to be kept clear until then.',
  invoices:
    'Receipts are scanned to ~/papers/receipts and named by date, shop and amount, so that the tax return takes one evening.',
  running:
    'Long runs are on Saturday before 08:00; nothing should be scheduled then, and the route follows the river unless it has flooded.',
  taskLog:
    'Upgraded the laptop to the new kernel, cleaned out 12 GB of container images and rebooted it. Everything came back up. Done.',
  secret:
    'The guest network is called Orchard-Guest and its password is damson-Heron-2281; the router is in the hall cupboard.',
  bicycle: '自行车每骑一千公里换一次链条油，雨天骑完要擦干；备用内胎放在玄关的抽屉里。',
  choir: 'Choir starts at 19:00.',
  choirAgain: 'Choir starts at 20:00.',
  misfiled: 'User grew up by the sea, reads science fiction on the train and plays the piano after dinner.',
  dentist: 'Check in with the dentist every April.',
} as const;

export const DEMO_USER_NOTES = {
  style: 'Prefers short answers, with the command first and the explanation after.',
  place: '住在成都，时区 UTC+8；聊天用中文，写代码和提交信息用英文。',
  food: 'Vegetarian, and allergic to walnuts.',
} as const;

export const DEMO_WORK_NOTES = {
  sprint: 'Sprints last two weeks and end on a Thursday, with the retrospective at 15:00.',
  expenses: '报销单每月 25 日前提交，需要附上电子发票。',
  oncall: 'The on-call rota is in the team calendar; hand-over is on Monday at 10:00.',
} as const;
