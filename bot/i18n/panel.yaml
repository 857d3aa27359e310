bad_public_url:
  en: "Write the address that people open, such as https://example.org/talekeep, with no query or password."
  zh: "请填写大家访问的地址，例如 https://example.org/talekeep，不要带查询参数或密码。"
cannot_listen:
  en: "The panel cannot listen on {address}: {reason}. Change panel.host or panel.port in talekeep.yaml."
  zh: "面板无法监听 {address}：{reason}。请修改 talekeep.yaml 里的 panel.host 或 panel.port。"
none_running:
  en: "No panel is running in this home. Start one with `talekeep panel`, or add `panel:` to talekeep.yaml and restart the bot."
  zh: "这个目录里没有运行中的面板。请用 `talekeep panel` 启动，或在 talekeep.yaml 里加上 `panel:` 后重启机器人。"
bot_has_none:
  en: "The bot is running without a panel. Add `panel:` to talekeep.yaml and restart it, or stop it first."
  zh: "机器人正在运行，但没有开启面板。请在 talekeep.yaml 里加上 `panel:` 后重启，或先停止它。"
open_this_link:
  en: "Open this link to sign in. It works once, within {minutes} minutes."
  zh: "打开下面的链接即可登录。链接只能用一次，{minutes} 分钟内有效。"
unknown_host:
  en: "This panel does not answer to the name {host}. To open it under that name, set panel.public_url in talekeep.yaml."
  zh: "面板不接受 {host} 这个域名。要用它访问，请在 talekeep.yaml 里设置 panel.public_url。"
unknown_origin:
  en: "Nothing was changed, because the form did not come from this panel. Behind a reverse proxy, set panel.public_url in talekeep.yaml to the address in your browser."
  zh: "表单不是从本面板提交的，因此没有做任何更改。如果使用反向代理，请把 talekeep.yaml 里的 panel.public_url 设为浏览器里的地址。"
signed_out:
  en: "You are not signed in. There is no password: ask for a link."
  zh: "你还没有登录。这里没有密码，请获取一个登录链接。"
link_spent:
  en: "This link has been used, or is over {minutes} minutes old. Ask for a new one."
  zh: "这个链接已经用过，或已超过 {minutes} 分钟。请重新获取。"
operator_only:
  en: "This page is for whoever runs the bot."
  zh: "这个页面只有机器人主人可以打开。"
no_longer_moderator:
  en: "You no longer moderate the server that this sign-in is for."
  zh: "你已不再是这次登录对应的服务器或群的管理员。"
cannot_check_rights:
  en: "Your rights cannot be checked while the bot is not connected to your chat. Try again in a moment."
  zh: "机器人尚未连上你的聊天平台，暂时无法核实你的权限。请稍后再试。"
not_found:
  en: "There is no such page, or it is not yours to see."
  zh: "没有这个页面，或者你无权查看。"
starting:
  en: "The bot is starting. Try again in a moment."
  zh: "机器人正在启动，请稍后再试。"
too_large:
  en: "That is more than the {mib} MiB that this form takes. Nothing was saved."
  zh: "内容超过了这个表单的上限 {mib} MiB，没有保存。"
bad_form:
  en: "The form could not be read. Reload the page and send it again."
  zh: "无法读取表单。请刷新页面后重新提交。"
bug:
  en: "Something went wrong in Talekeep. The bot's log has the details."
  zh: "Talekeep 内部出错了，详情见机器人的日志。"
failed_403:
  en: "Not yours to open"
  zh: "无权打开"
failed_404:
  en: "Nothing here"
  zh: "这里什么也没有"
failed_503:
  en: "Not just now"
  zh: "暂时不可用"
failed_other:
  en: "That did not work"
  zh: "操作没有成功"
go_back:
  en: "Go back"
  zh: "返回"
offline:
  en: "The panel cannot be reached. What you see may be out of date."
  zh: "连不上面板，页面上的内容可能已经过时。"
dismiss:
  en: "Dismiss"
  zh: "关闭"
skip:
  en: "Skip to the content"
  zh: "跳到正文"
menu:
  en: "Menu"
  zh: "菜单"
theme:
  en: "Theme"
  zh: "主题"
theme_auto:
  en: "Auto"
  zh: "自动"
theme_light:
  en: "Light"
  zh: "浅色"
theme_dark:
  en: "Dark"
  zh: "深色"
pages:
  en: "Pages"
  zh: "分页"
previous:
  en: "Previous"
  zh: "上一页"
next:
  en: "Next"
  zh: "下一页"
search:
  en: "Search"
  zh: "搜索"
no_match:
  en: "Nothing matches “{words}”"
  zh: "没有找到“{words}”"
no_match_hint:
  en: "Try fewer words, or another spelling."
  zh: "试试少用几个词，或换一种写法。"
loading:
  en: "Loading…"
  zh: "加载中…"
save:
  en: "Save"
  zh: "保存"
saved:
  en: "Saved."
  zh: "已保存。"
cancel:
  en: "Cancel"
  zh: "取消"
delete:
  en: "Delete"
  zh: "删除"
the_bot:
  en: "The bot"
  zh: "机器人"
operator:
  en: "Operator"
  zh: "机器人主人"
stories:
  en: "Stories"
  zh: "故事"
servers:
  en: "Servers"
  zh: "服务器与群"
servers_lede:
  en: "Everywhere that a story has been played."
  zh: "所有进行过故事的地方。"
search_servers:
  en: "Server or channel"
  zh: "搜索服务器、群或频道"
channel_count:
  en: "Channels with a story: {count}"
  zh: "有故事的频道：{count}"
no_servers:
  en: "No story has begun yet"
  zh: "还没有故事开场"
no_stories:
  en: "No story has begun here"
  zh: "这里还没有故事"
no_stories_hint:
  en: "Start one in a chat with `/rp use`, and it will appear here."
  zh: "在聊天里用 `/rp use` 开始一个故事，它就会出现在这里。"
unnamed:
  en: "Chat {number}"
  zh: "聊天 {number}"
unnamed_channel:
  en: "Channel {number}"
  zh: "频道 {number}"
unnamed_api:
  en: "Your own shelf"
  zh: "我的书架"
unnamed_terminal_private:
  en: "The terminal"
  zh: "终端"
unnamed_discord:
  en: "Discord server {number}"
  zh: "Discord 服务器 {number}"
unnamed_discord_private:
  en: "Discord direct message {number}"
  zh: "Discord 私信 {number}"
unnamed_qq:
  en: "QQ group {number}"
  zh: "QQ 群 {number}"
unnamed_qq_private:
  en: "QQ private chat {number}"
  zh: "QQ 私聊 {number}"
welcome:
  en: "Welcome"
  zh: "欢迎"
link_is_good:
  en: "This link signs in one browser, once. Use it here?"
  zh: "这个链接只能登录一个浏览器，且只能用一次。要在这里使用吗？"
sign_in:
  en: "Sign in"
  zh: "登录"
sign_out:
  en: "Sign out"
  zh: "退出登录"
way_moderator:
  en: "If you moderate a server or a group, send this there:"
  zh: "如果你是服务器或群的管理员，请在那里发送："
way_moderator_command:
  en: "/rp settings panel"
  zh: "/rp 设置 面板"
way_operator:
  en: "If you run the bot, run this in its folder:"
  zh: "如果你是机器人主人，请在它的目录里运行："
sign_ins:
  en: "Sign-ins"
  zh: "登录记录"
sign_ins_all:
  en: "Every browser that can open this panel, and links that have not been used yet."
  zh: "所有能打开本面板的浏览器，以及尚未使用的链接。"
sign_ins_own:
  en: "The browsers that you have signed in, and your links that have not been used yet."
  zh: "你登录过的浏览器，以及你尚未使用的链接。"
this_browser:
  en: "This browser"
  zh: "当前浏览器"
unused_link:
  en: "Unused link"
  zh: "未使用的链接"
since:
  en: "since"
  zh: "始于"
until:
  en: "until"
  zh: "有效至"
revoke:
  en: "Revoke"
  zh: "撤销"
revoked:
  en: "Revoked."
  zh: "已撤销。"
revoke_others:
  en: "Revoke all others"
  zh: "撤销其他全部"
revoke_others_sure:
  en: "Sign out every other browser, and cancel unused links?"
  zh: "要让其他所有浏览器退出登录，并作废未使用的链接吗？"
revoked_others:
  en: "Only this browser is signed in now."
  zh: "现在只有当前浏览器处于登录状态。"
your_link:
  en: "Here is your link to the panel. It works once, within {minutes} minutes. Whoever opens it acts as you, so keep it to yourself."
  zh: "这是你的面板链接，只能用一次，{minutes} 分钟内有效。打开它的人会以你的身份操作，请不要转发。"
link_is_local:
  en: "It opens only on the bot's own machine, until whoever runs the bot sets `panel.public_url`."
  zh: "在机器人主人设置 `panel.public_url` 之前，它只能在机器人所在的电脑上打开。"
not_from_private:
  en: "Send this in the ⟦server|group⟧ that you moderate. The link then comes to you alone."
  zh: "请在你管理的⟦服务器|群⟧里发送这条指令，链接只会发给你本人。"
not_turned_on:
  en: "This bot has no web panel. Whoever runs it can add `panel:` to talekeep.yaml and restart it."
  zh: "这个机器人没有开启网页面板。机器人主人可以在 talekeep.yaml 里加上 `panel:` 后重启。"
running_elsewhere:
  en: "The bot is already running in another process. Stop that one first."
  zh: "机器人已经在另一个进程里运行，请先停止它。"
unnamed_official_qq:
  en: "QQ group {number:.6}"
  zh: "QQ 群 {number:.6}"
unnamed_official_qq_private:
  en: "QQ private chat {number:.6}"
  zh: "QQ 私聊 {number:.6}"
