const WRONG_TOKEN = '<p role="alert">That token is not right. <span lang="zh-CN">令牌不正确。</span></p>';

const page = (warning: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>memdesk</title>
<style>
  :root { background: light-dark(#fff, #121317); color: light-dark(#1b1c22, #e9eaef) }
  body { font: 15px/1.6 system-ui, sans-serif; max-width: 30rem; margin: 18vh auto; padding: 0 1.5rem }
  h1 { font-size: 1.25rem }
  h1 span { display: block }
  form { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: 1.5rem }
  label { width: 100%; font-size: .875rem }
  input, button { font: inherit; padding: .375rem .75rem; border-radius: .375rem }
  input { flex: 1; min-width: 0; border: 1px solid GrayText; background: none }
  button { border: 0; background: light-dark(#4650c8, #98a1ff); color: light-dark(#fff, #11122b) }
  [role=alert] { color: light-dark(#b92632, #ff9299) }
</style>
<main>
  <h1>memdesk is locked <span lang="zh-CN">memdesk 已锁定</span></h1>
  <p>Open the link that memdesk printed in the terminal when it started, or paste the token from the end of it.</p>
  <p lang="zh-CN">请打开 memdesk 启动时在终端里显示的链接，或把链接末尾的令牌粘贴到下面。</p>
  <form action="/">
    <label for="token">Token · <span lang="zh-CN">令牌</span></label>
    <input id="token" name="token" type="password" autocomplete="off" required autofocus>
    <button>Open · <span lang="zh-CN">打开</span></button>
  </form>
  ${warning}
</main>
</html>`;

/** In both languages and with no assets, since nothing else is served without the token. */
export function lockedPage(triedToken: boolean): Response {
  return new Response(page(triedToken ? WRONG_TOKEN : ''), {
    status: 401,
    headers: { 'Content-Type': 'text/html; charset=utf-8' },
  });
}
