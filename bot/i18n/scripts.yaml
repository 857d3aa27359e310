# Regex scripts, and what a reply has folded.
none:
  en: "No regex scripts are in force here. Import a file of them with /rp library import, and attach it with /rp story scripts attach <id>."
  zh: "这里没有生效的正则脚本。先用 /rp library import 导入正则文件，再用 /rp story scripts 附加 <id> 附加。"
from_set:
  en: "From the file {id}:"
  zh: "来自正则文件 {id}："
from_preset:
  en: "From the preset {id}:"
  zh: "来自预设 {id}："
from_card:
  en: "From the card {id}:"
  zh: "来自角色卡 {id}："
line_on:
  en: "{number}. [on] {name} ({notes})"
  zh: "{number}.【开】{name}（{notes}）"
line_off:
  en: "{number}. [off] {name} ({notes})"
  zh: "{number}.【关】{name}（{notes}）"
pass_store:
  en: "changes what is stored"
  zh: "修改原文"
pass_display:
  en: "changes what is shown"
  zh: "修改显示"
pass_prompt:
  en: "changes what the model reads"
  zh: "修改提示词"
is_invalid:
  en: "never runs, as its pattern is invalid or too large"
  zh: "表达式无效或过大，不会运行"
was_stopped:
  en: "has been skipped for taking too long or writing too much"
  zh: "曾因耗时过长或输出过多被跳过"
more:
  en: "There are more: /rp story scripts p{page}"
  zh: "还有更多：/rp story scripts p{page}"
how_to_change:
  en: "After /rp story scripts, write on <number>, off <number>, attach <id> or detach <id>."
  zh: "在 /rp story scripts 后面写：开启 <序号>、关闭 <序号>、附加 <id> 或 移除 <id>。"
now_on:
  en: "Switched on here: {names}."
  zh: "已在这里开启：{names}。"
now_off:
  en: "Switched off here: {names}."
  zh: "已在这里关闭：{names}。"
attached:
  en: "Regex files attached here: {ids}"
  zh: "这里附加的正则文件：{ids}"
not_attached:
  en: "That file is not attached here. These are: {attached}. A card's or a preset's own scripts can be switched off by their numbers."
  zh: "这里没有附加这个文件。已附加的有：{attached}。角色卡或预设自带的脚本可以按序号关闭。"
no_such_set:
  en: "The library has no regex file {name}.{hint} Import it with /rp library import."
  zh: "库里没有正则文件 {name}。{hint}请先用 /rp library import 导入。"
broken_set:
  en: "The regex file {name} cannot be read. /rp library validate says why."
  zh: "正则文件 {name} 无法读取。可用 /rp library validate 查看原因。"
no_such_script:
  en: "No script here has the number or name {name}.{hint} /rp story scripts lists them."
  zh: "这里没有序号或名字是 {name} 的脚本。{hint}可用 /rp story scripts 查看列表。"
too_many_sets:
  en: "At most {most} regex files can be attached. Detach one first."
  zh: "最多附加 {most} 个正则文件。请先移除一个。"
too_many:
  en: "A file can have at most {most} regex scripts. Split it into several."
  zh: "一个文件最多 {most} 个正则脚本。请拆成几个文件。"
past_the_limit:
  en: "Only its first {most} regex scripts will run. The rest are kept for export."
  zh: "只有前 {most} 个正则脚本会运行，其余仅保留用于导出。"
invalid:
  en: "Regex scripts that will not run, as their patterns are invalid or too large ({count}): {names}."
  zh: "有 {count} 个正则脚本的表达式无效或过大，不会运行：{names}。"
unplaced:
  en: "Regex scripts that will not run, as their placement is not players' messages (1), replies (2) or lore (5) ({count}): {names}."
  zh: "有 {count} 个正则脚本的作用范围（placement）不是玩家消息（1）、回复（2）或世界书（5），不会运行：{names}。"
pages:
  en: "Regex scripts whose JavaScript needs a browser, and will not run ({count}): {names}. A chat shows the words and data that they are given, as text."
  zh: "有 {count} 个正则脚本里的 JavaScript 需要浏览器，不会运行：{names}。聊天里改用文字显示交给它们的内容。"
templates:
  en: "Regex scripts with an EJS template ({count}): {names}. A tag that only prints a variable works there, and other code is left out."
  zh: "有 {count} 个正则脚本含有 EJS 模板：{names}。其中只输出变量的标签有效，其余代码会被略去。"
greeting_is_a_page:
  en: "The greeting has a page that needs a browser, and is left out. If it is a form for your character, describe them in a message instead."
  zh: "开场白里有一个需要浏览器的页面，这里不显示。如果那是创建角色的表单，直接发消息描述你的角色即可。"
greeting_is_blank:
  en: "The greeting has nothing that a chat can show, so a player begins. If regex files came with the card, import them and use /rp story scripts attach <id>."
  zh: "开场白里没有能在聊天里显示的内容，请玩家先开口。如果这张卡附带正则文件，请导入后用 /rp story scripts 附加 <id>。"
bad_data:
  en: "regex.json holds no regex scripts that can be read ({reason}). Correct it, or import the file again."
  zh: "regex.json 里没有可读取的正则脚本（{reason}）。请改正，或重新导入。"
folded:
  en: "▸ {summary} ({how})"
  zh: "▸ {summary}（{how}）"
how_to_unfold:
  en: "/rp scene unfold"
  zh: "/rp scene unfold"
unfolded:
  en: "Folded in {name}'s reply:"
  zh: "{name}的回复里折叠的内容："
nothing_folded:
  en: "Nothing is folded in the latest replies."
  zh: "最近的回复里没有折叠的内容。"
