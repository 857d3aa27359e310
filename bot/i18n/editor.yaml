# What is wrong with a form of the library, and what its trials say.
required:
  en: "This cannot be empty."
  zh: "这一项不能为空。"
too_long:
  en: "This has {length} characters, and may have {most}. Shorten it."
  zh: "这里有 {length} 个字符，最多只能有 {most} 个，请缩短。"
no_choice:
  en: "“{value}” is not among the choices. It may have been removed meanwhile; choose another."
  zh: "没有“{value}”这个选项，它可能刚被删除，请另选一个。"
needs_number:
  en: "Write a whole number from {least} to {most}."
  zh: "请填写 {least} 到 {most} 的整数。"
needs_decimal:
  en: "Write a number from {least} to {most}."
  zh: "请填写 {least} 到 {most} 的数字。"
mistakes:
  en: "Nothing was saved. Put right what is marked below, and save again."
  zh: "还没有保存。请改正下面标出的地方，再保存一次。"
conflicts:
  en: "Nothing was saved, because someone else has changed what is marked below. Compare the two versions. Saving again keeps what is in your box."
  zh: "还没有保存：下面标出的内容刚被别人改过。请对照两个版本，再次保存将以你输入框里的内容为准。"
gone:
  en: "The library has no such thing. Someone may have removed it."
  zh: "资料库里没有这一项，可能已被别人删除。"
part_gone:
  en: "This is no longer in the list. Someone may have removed it."
  zh: "列表里已经没有这一项，可能已被别人删除。"
file_too_large:
  en: "Together these texts pass the {mib} MiB that a file may have. Shorten them, or move some into lore."
  zh: "这些文字加起来超过了单个文件 {mib} MiB 的上限。请缩短，或把一部分移到世界设定里。"
unknown_macros:
  en: "These macros are not known, and stay as written: {names}."
  zh: "无法识别这些宏，它们会原样保留：{names}。"
macros_off:
  en: "Macros are off for this card, so {{{{…}}}} is sent as written. They can be turned on under “More”."
  zh: "这张角色卡没有开启宏，{{{{…}}}} 会原样发送。可在“更多”里开启。"
namesake:
  en: "Another card has this name, so commands will need an id to tell the two apart."
  zh: "已有另一张角色卡叫这个名字，之后在命令里要用 id 来区分。"
examples_cut:
  en: "Only the first {budget} tokens are sent. Shorten the examples, or raise their budget."
  zh: "只会发送前 {budget} 个 token。请精简示例，或调高示例的预算。"
core_cut:
  en: "Only the first {budget} tokens are sent, unless a card has a larger budget. Move details into entries."
  zh: "除非角色卡调高了预算，否则只会发送前 {budget} 个 token。请把细节移到条目里。"
bad_key:
  en: "{key} is not a valid regular expression, so it is looked for as plain text."
  zh: "{key} 不是有效的正则表达式，将按普通文字查找。"
no_keys:
  en: "Without a key, this entry is never sent. Give it one, or have it always sent."
  zh: "没有关键词的条目永远不会发送。请添加关键词，或设为常驻。"
no_text:
  en: "An entry without text is left out."
  zh: "没有正文的条目不会发送。"
no_outlet:
  en: "Name the outlet, or choose another position."
  zh: "请填写出口名称，或另选一个位置。"
bad_pattern:
  en: "This is not a regular expression that JavaScript takes. Look for an unclosed bracket, or a flag other than g, i, m, s and u."
  zh: "这不是 JavaScript 能接受的正则表达式。请检查括号是否闭合，标志是否只用了 g、i、m、s、u。"
no_sources:
  en: "This script has no text to run on. Choose at least one."
  zh: "这个脚本没有作用对象，请至少选择一项。"
needs_browser:
  en: "A <script> needs a browser, so a chat will show only the text around it."
  zh: "<script> 需要浏览器才能运行，聊天里只会显示它周围的文字。"
script_stopped:
  en: "The script took too long or made too much text, and would be skipped in play. Simplify its pattern."
  zh: "脚本耗时太久或生成的文字太多，游玩时会被跳过。请简化正则。"
last_script:
  en: "A file cannot be left without a script. Switch the script off, or remove the whole file."
  zh: "文件里至少要有一个脚本。可以停用这个脚本，或删除整个文件。"
no_own_scripts:
  en: "Only an imported card has scripts of its own. Make a file of scripts, and choose it on the card."
  zh: "只有导入的角色卡才自带脚本。请新建一个脚本文件，再在角色卡上选用它。"
marker_stays:
  en: "A placeholder for the card, the lore or the history cannot be removed. Switch it off instead."
  zh: "角色卡、设定和聊天记录的占位项不能删除，可以改为停用。"
no_action:
  en: "Choose what to do with them."
  zh: "请选择要执行的操作。"
none_chosen:
  en: "Nothing was changed. Tick at least one first."
  zh: "没有做任何修改。请先至少勾选一项。"
say_something:
  en: "Write something first."
  zh: "请先写点什么。"
chat_full:
  en: "A trial has at most {most} messages. Start over to go on."
  zh: "一次试聊最多 {most} 条消息，请重新开始。"
still_writing:
  en: "The last reply is still being written. Wait for it, and send this again."
  zh: "上一条回复还在生成，请等它写完再发送。"
no_model:
  en: "No model is in use yet. Choose one under Set-up, and put the saved changes to use. The embedded demo model answers only while the bot runs."
  zh: "还没有正在使用的模型，请先在“初始设置”中选择一个，并让保存的更改生效。内置的演示模型只在机器人运行时才能回答。"
no_reply:
  en: "There was no reply. {advice}"
  zh: "没有得到回复。{advice}"
