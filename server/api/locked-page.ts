const TOKEN_FORM = `<h1>memdesk is locked <span lang="zh-CN">memdesk 已锁定</span></h1>
  <p>Open the link that <code>memdesk</code> prints in a terminal, or paste the token from the end of it. On a phone, scan the code from Settings.</p>
  <p lang="zh-CN">请打开在终端里运行 <code>memdesk</code> 时显示的链接，或把链接末尾的令牌粘贴到下面。在手机上，请扫描“设置”里的二维码。</p>
  <form method="post">
    <label for="token">Token · <span lang="zh-CN">令牌</span></label>
    <input id="token" name="token" type="password" autocomplete="off" required autofocus>
    <button>Open · <span lang="zh-CN">打开</span></button>
  </form>`;

const BODIES = {
  locked: TOKEN_FORM,
  wrong_token: `${TOKEN_FORM}<p role="alert">That token is not right. <span lang="zh-CN">令牌不正确。</span></p>`,
  spent_code: `${TOKEN_FORM}<p role="alert">That code was used or has expired. Make a new one. <span lang="zh-CN">这个二维码已用过或已过期，请重新生成。</span></p>`,
  invited: `<h1>Sign in to memdesk <span lang="zh-CN">登录 memdesk</span></h1>
  <p>This link works once. If it opened inside another app, open it in your usual browser first.</p>
  <p lang="zh-CN">这个链接只能用一次。如果它是在微信等应用里打开的，请先改用常用的浏览器打开。</p>
  <form method="post"><button>Sign in this browser · <span lang="zh-CN">登录此浏览器</span></button></form>`,
};

const page = (body: string) => `<!doctype html>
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
  ${body}
</main>
</html>`;

/** In both languages and with no assets, since nothing else is served without the token. */
export function lockedPage(state: keyof typeof BODIES): Response {
  return new Response(page(BODIES[state]), {
    status: state === 'invited' ? 200 : 401,
    headers: { 'Content-Type': 'text/html; charset=utf-8' },
  });
}
