# A problem gives its cause, its consequence and its fix.
error:
  en: "error: {file}:{line}: {text}"
  zh: "错误：{file}:{line}：{text}"
warning:
  en: "warning: {file}:{line}: {text}"
  zh: "警告：{file}:{line}：{text}"
hint:
  en: "hint: {file}:{line}: {text}"
  zh: "提示：{file}:{line}：{text}"
checked:
  en: "Personas: {personas}, worlds: {worlds}. Errors: {error}, warnings: {warning}, hints: {hint}."
  zh: "已检查 {personas} 个角色、{worlds} 个世界：{error} 个错误，{warning} 个警告，{hint} 条提示。"
not_loaded:
  en: "{reason} Until then the file is not loaded."
  zh: "{reason}修好之前，该文件不会加载。"
last_good_kept:
  en: "{reason} Until then its last good version is used."
  zh: "{reason}修好之前，继续使用上一个正常的版本。"
empty_card:
  en: "The card has no name, description or prompt. Write at least one."
  zh: "角色卡没有 name、description 或 prompt。请至少写一项。"
no_name:
  en: "The card has no name, so the persona is called “{used}”. Add “name: …”."
  zh: "角色卡没有名字，暂时叫“{used}”。请加上“name: …”。"
not_text:
  en: "“{field}” should be text, and is ignored. Put its value in quotes, or write it as a block after “|”."
  zh: "“{field}”应该是文字，已被忽略。请给值加引号，或用“|”写成多行文本。"
not_list:
  en: "“{field}” should be a list of plain items; the rest is ignored. Write [one, two], and quote items that hold a colon."
  zh: "“{field}”应该是文字列表，其余内容已被忽略。请写成 [甲, 乙]，含冒号的项请加引号。"
not_flag:
  en: "“{field}” is “{value}”, so its default is used. Write true or false."
  zh: "“{field}”的值是“{value}”，已改用默认值。请写 true 或 false。"
not_number:
  en: "“{field}” is “{value}”, so {used} is used. Write a whole number."
  zh: "“{field}”的值是“{value}”，已改用 {used}。请写整数。"
too_small:
  en: "“{field}” is below {least}, so {used} is used. Write {least} or more."
  zh: "“{field}”小于 {least}，已改用 {used}。请写不小于 {least} 的数。"
not_section:
  en: "“{field}” should hold fields, and is ignored. Write them below it, indented, as “key: value”."
  zh: "“{field}”下面应该是字段，已被忽略。请在它下方缩进写“键: 值”。"
bad_value:
  en: "“{field}” is ignored. {reason}"
  zh: "“{field}”已被忽略。{reason}"
unknown_key:
  en: "“{field}” is not a known field, and has no effect. Rename or remove it.{hint}"
  zh: "“{field}”不是已知字段，不起作用。请改名或删除。{hint}"
outside_folder:
  en: "“{field}” points outside its own folder ({value}), and is ignored. Move the target into that folder."
  zh: "“{field}”指向了所在文件夹之外（{value}），已被忽略。请把目标移进该文件夹。"
missing_file:
  en: "“{field}” names “{value}”, which does not exist, so it is ignored. Create it or correct the name."
  zh: "“{field}”指定的“{value}”不存在，已被忽略。请创建它，或改正名字。"
not_image:
  en: "The avatar is not a PNG, JPEG, GIF or WebP of at most {megapixels} megapixels, so there is no portrait. Replace it."
  zh: "头像不是 {megapixels} 百万像素以内的 PNG、JPEG、GIF 或 WebP，角色将没有头像。请更换图片。"
examples_cut:
  en: "The examples take about {size} tokens, and are cut at {budget}. Shorten them or raise budgets.examples."
  zh: "示例约 {size} 个 token，会在 {budget} 处截断。请精简，或调高 budgets.examples。"
unknown_type:
  en: "“{value}” is not a type, so the field is a string. Write string, number or boolean."
  zh: "“{value}”不是可用的类型，该字段按 string 处理。请写 string、number 或 boolean。"
two_reply_fields:
  en: "More than one field has “reply: true”, and the last is used. Mark only one."
  zh: "多个字段写了“reply: true”，以最后一个为准。请只标记一个。"
no_reply_field:
  en: "No field of outputFormat has “reply: true”, so the format is not used. Mark the field that players read."
  zh: "outputFormat 中没有字段写“reply: true”，整个格式不会生效。请标记发给玩家的那个字段。"
needs_output_format:
  en: "“{field}” has no effect without outputFormat. Add a format, or remove it."
  zh: "没有 outputFormat 时，“{field}”不起作用。请添加格式，或删除它。"
bad_retries:
  en: "“{field}” is out of range, so {used} is used. Write 0 to {most}."
  zh: "“{field}”超出范围，已改用 {used}。请写 0 到 {most}。"
entry_disabled:
  en: "The entry is disabled, so it is never sent. Remove “enabled: false” to use it."
  zh: "条目已停用，永远不会发送。删除“enabled: false”即可启用。"
entry_without_keys:
  en: "The entry has no keys, so it can never fire. Add “keys: [one, two]” or “constant: true” to its frontmatter."
  zh: "条目没有关键词，永远不会触发。请在 frontmatter 中加上“keys: [甲, 乙]”或“constant: true”。"
empty_entry:
  en: "The entry has no text, so it adds nothing. Write its text below the frontmatter."
  zh: "条目没有正文，不会带来任何内容。请在 frontmatter 下方写正文。"
unknown_parent:
  en: "“parents” names {ids}, which this world does not have. Play is not affected; correct or remove it."
  zh: "“parents”中的 {ids} 不在这个世界里。不影响游玩，请改正或删除。"
entry_too_large:
  en: "The entry takes about {size} tokens and {persona} allows {budget}, so it is never sent. Split it, or raise budgets.worldEntries and contextTotal."
  zh: "条目约 {size} 个 token，而 {persona} 只允许 {budget}，因此永远不会发送。请拆分，或调高 budgets.worldEntries 和 contextTotal。"
core_cut:
  en: "The core takes about {size} tokens, and is cut at {budget} for {persona}. Move details into entries, or raise budgets.worldCore and contextTotal."
  zh: "世界核心约 {size} 个 token，对 {persona} 会在 {budget} 处截断。请把细节移到条目里，或调高 budgets.worldCore 和 contextTotal。"
no_main_file:
  en: "The folder has no {name}, so nothing in it is loaded. Add that file (check for a hidden .txt ending), or start the folder's name with “_”."
  zh: "文件夹里没有 {name}，其中的内容不会加载。请添加该文件（留意隐藏的 .txt 后缀），或让文件夹名以“_”开头。"
not_a_card:
  en: "This file is not loaded. A persona is NAME.yaml, or NAME/CHARACTER.md: rename or move it."
  zh: "该文件不会加载。角色应为 名字.yaml 或 名字/CHARACTER.md，请改名或移动。"
not_a_world:
  en: "This file is not loaded. A world is NAME/WORLD.md: move it there."
  zh: "该文件不会加载。世界应为 名字/WORLD.md，请移过去。"
same_id:
  en: "{other} has the id “{id}” too, so only one of them is used. Give one another id."
  zh: "{other} 的 id 也是“{id}”，两者只有一个会生效。请给其中一个换个 id。"
unknown_world:
  en: "There is no world “{id}”, so the persona plays without it. Correct the id, or add the world.{hint}"
  zh: "没有名为“{id}”的世界，角色将不带这个世界。请改正 id，或添加该世界。{hint}"
unknown_persona:
  en: "There is no persona “{name}”.{hint} /rp list shows them all."
  zh: "没有名为“{name}”的角色。{hint}用 /rp list 查看全部角色。"
broken_persona:
  en: "“{name}” could not be loaded as a persona. /rp library validate says why."
  zh: "“{name}”没能作为角色加载。用 /rp library validate 查看原因。"
ambiguous:
  en: "Several personas are called “{name}”. Use one of their ids: {ids}."
  zh: "有多个角色叫“{name}”。请改用 id：{ids}。"
cannot_copy:
  en: "The examples could not be copied ({reason}). The operator should check that the home folder can be written."
  zh: "无法复制示例（{reason}）。请机器人主人检查主目录是否可写。"
cut_by_hash:
  en: "In “{field}”, YAML takes # and all after it for a comment, so that part is lost. Put the value in quotes, or a space after a real comment's #."
  zh: "“{field}”中的 # 及其后内容被 YAML 当成注释丢掉了。请给值加引号；如果确实是注释，请在 # 后加空格。"
not_an_entry:
  en: "This file is not loaded. An entry is a .md file below the world's entries folder (entryRoot): rename or move it."
  zh: "该文件不会加载。条目应是世界的 entries 文件夹（entryRoot）下的 .md 文件，请改名或移动。"
not_choice:
  en: "“{field}” is not a known choice, so {used} is used. Write one of {choices}."
  zh: "“{field}”的值不可用，已改用 {used}。请写 {choices} 之一。"
bad_pattern:
  en: "In “{field}”, {value} is not a valid regular expression, and never matches. Correct it."
  zh: "“{field}”里的 {value} 不是有效的正则表达式，永远不会匹配。请改正。"
skill_size:
  en: "A skill needs a body below its frontmatter, of at most {most} bytes."
  zh: "技能的 frontmatter 下面必须有正文，且不超过 {most} 字节。"
no_such_world:
  en: "There is no world “{name}”.{hint} /rp library path lists them all."
  zh: "没有名为“{name}”的世界。{hint}/rp library path 会列出全部世界。"
cannot_write:
  en: "The library could not be written to: {reason}. Check the home's permissions and free space."
  zh: "无法写入库：{reason}。请检查主目录的权限和剩余空间。"
server_full:
  en: "The library here holds up to {files} files and {mib} MiB. Make room with /rp library remove."
  zh: "这里的库最多容纳 {files} 个文件、{mib} MiB。请用 /rp library remove 腾出空间。"
