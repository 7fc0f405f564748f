export const NOTES = ['The printer is on floor 2.', '周四下午开例会。', 'Likes <b>green</b> tea.'];
export const cards = (page) => page.getByRole('list', { name: 'Entries' }).getByRole('listitem');
export const card = (page, text) => cards(page).filter({ hasText: text });
export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
