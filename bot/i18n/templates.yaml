# EJS templates, and scripts that need a browser. The reasons are parts of a sentence.
found:
  en: "Its templates (<% … %>) run only where the operator allows them."
  zh: "它的模板（<% … %>）只有在机器人主人允许时才会运行。"
will_not_run:
  en: "Its templates (<% … %>) will not run, so the {count} text(s) that have them are left out, in whole or in part. The reason: {reason}."
  zh: "它的模板（<% … %>）不会运行，含有模板的 {count} 段内容将全部或部分不发送。原因：{reason}。"
left_out:
  en: "A template did not run, so this is left out, in whole or in part: {names}. The reason: {reason}."
  zh: "模板没有运行，这些内容将全部或部分不发送：{names}。原因：{reason}。"
left_out_of_reply:
  en: "A template in {name}'s card or lore did not run, so that part is left out. A moderator can see why with /rp inspect world."
  zh: "{name}的角色卡或设定里有模板没有运行，那部分内容不会发送。管理员可用 /rp 检查 世界 查看原因。"
"off":
  en: "the operator has turned templates off, and can set templates: own or all in talekeep.yaml"
  zh: "机器人主人关闭了模板，可在 talekeep.yaml 里设置 templates: own 或 all"
no_engine:
  en: "the JavaScript engine is not installed. The operator can add it with pip install quickjs-ng, and restart"
  zh: "没有安装 JavaScript 引擎。机器人主人可运行 pip install quickjs-ng 后重启"
uploaded:
  en: "templates that were uploaded or edited in a chat are not allowed. The operator can set templates: all in talekeep.yaml, or import the file with talekeep import"
  zh: "不允许运行在聊天里上传或编辑的模板。机器人主人可在 talekeep.yaml 里设置 templates: all，或用 talekeep import 导入该文件"
beside_operators:
  en: "in a private chat, your own templates do not run together with the operator's cards or worlds"
  zh: "在私聊里，你自己的模板不能和机器人主人的角色卡或世界一起使用"
not_here:
  en: "templates do not run in this place"
  zh: "这里不运行模板"
too_long:
  en: "it has over {most} characters or {tags} tags. Split it"
  zh: "它超过了 {most} 个字符或 {tags} 个标签，请拆分"
unclosed:
  en: "it has a <% that no %> closes"
  zh: "它有一个 <% 缺少对应的 %>"
failed:
  en: "it failed with “{error}”"
  zh: "运行出错：“{error}”"
failed_in_secret:
  en: "it failed with an error"
  zh: "运行出错"
needs_browser:
  en: "it uses {name}, which only SillyTavern in a browser has"
  zh: "它用到了 {name}，这只有浏览器里的 SillyTavern 才有"
never_ends:
  en: "it waits for something that never happens"
  zh: "它在等待一件永远不会发生的事"
no_time_left:
  en: "other templates had used up the {seconds} seconds that a prompt has"
  zh: "其他模板已用完每次提示词的 {seconds} 秒时限"
stopped:
  en: "it was stopped, as {limit}. It is tried again after {minutes} minutes, or once it is edited"
  zh: "它{limit}，已被终止。{minutes} 分钟后或修改后会再试"
too_slow:
  en: "it ran for over {seconds} seconds"
  zh: "运行超过 {seconds} 秒"
too_large:
  en: "it took over {mib} MiB of memory"
  zh: "占用内存超过 {mib} MiB"
too_deep:
  en: "it calls itself, or other entries, too often"
  zh: "调用自身或其他条目的次数过多"
too_wordy:
  en: "it wrote over {most} characters"
  zh: "输出超过 {most} 个字符"
pages:
  en: "These entries draw a page in a browser, so they never run and are not sent: {names}."
  zh: "这些条目用于在浏览器里绘制页面，不会运行，也不会发送：{names}。"
injections:
  en: "@INJECT has no effect. To send these entries, enable them and give them a position: {names}."
  zh: "@INJECT 不起作用。如需发送这些条目，请启用它们并设置位置：{names}。"
helper_scripts:
  en: "These Tavern Helper scripts need a browser, so they never run, and are only kept for export: {names}."
  zh: "这些酒馆助手脚本需要浏览器，不会运行，仅保留用于导出：{names}。"
