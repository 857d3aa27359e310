# Importing files: the report, and why one cannot be read.
importing:
  en: "Importing"
  zh: "正在导入"
report_card:
  en: "✓ {file}: persona {name} ({id}); lore entries: {lore_entries}, alternate greetings: {alternate_greetings}"
  zh: "✓ {file}：角色 {name}（{id}）；设定条目 {lore_entries} 条，备选开场白 {alternate_greetings} 条"
report_world:
  en: "✓ {file}: world {name} ({id}); entries: {lore_entries}. Unless a card names it, attach it with /rp story world {id}"
  zh: "✓ {file}：世界 {name}（{id}）；条目 {lore_entries} 条。如果角色卡没有关联它，请用 /rp story world {id} 附加"
report_preset:
  en: "✓ {file}: preset {name} ({id}). Choose it with /rp settings set preset {id}"
  zh: "✓ {file}：预设 {name}（{id}）。用 /rp settings set preset {id} 选用"
report_regex:
  en: "✓ {file}: regex scripts {name} ({id}). Use them with /rp story scripts attach {id}"
  zh: "✓ {file}：正则脚本 {name}（{id}）。用 /rp story scripts 附加 {id} 启用"
report_player:
  en: "✓ {file}: player's character {name} ({id}). Take it with /rp me use {id}"
  zh: "✓ {file}：玩家角色 {name}（{id}）。用 /rp me use {id} 使用"
report_story:
  en: "✓ {file}: story “{name}” ({id}); messages: {messages}"
  zh: "✓ {file}：故事“{name}”（{id}）；消息 {messages} 条"
report_unchanged:
  en: "= {file}: already here as {id}"
  zh: "= {file}：此前已导入为 {id}"
report_skipped:
  en: "– {file}: skipped"
  zh: "– {file}：已跳过"
report_failed:
  en: "✗ {file}: {error}"
  zh: "✗ {file}：{error}"
report_warning:
  en: "    ! {text}"
  zh: "    ! {text}"
totals:
  en: "Imported: {imported}. Unchanged: {unchanged}. Failed: {failed}."
  zh: "已导入 {imported} 个，未变 {unchanged} 个，失败 {failed} 个。"
how_to_resume:
  en: "To play a story, type /rp story resume and its id."
  zh: "要继续某个故事，请输入 /rp story resume 加上它的 ID。"
how_to_play:
  en: "To play a story, run talekeep chat, then type /rp story resume and its id."
  zh: "要继续某个故事，请运行 talekeep chat，再输入 /rp story resume 加上它的 ID。"
nothing_found:
  en: "There is nothing to import there. Name cards, books, chats or logs, or folders or zips of them."
  zh: "那里没有可导入的文件。请指定角色卡、世界书、聊天记录、日志，或装有它们的文件夹、zip。"
no_such_project:
  en: "None of these logs was recorded in {project}. Give the folder's full path, as the logs have it."
  zh: "这些日志都不是在 {project} 中记录的。请按日志里的写法给出文件夹的完整路径。"
missing:
  en: "There is no such file or folder. Check the path."
  zh: "没有这个文件或文件夹。请检查路径。"
not_a_file:
  en: "This is a pipe or a device. Save its content as a file first."
  zh: "这是管道或设备。请先把内容保存为文件。"
link:
  en: "This is a link to somewhere else, and was not followed. Import the file itself."
  zh: "这是指向别处的链接，没有跟随。请直接导入原文件。"
encrypted:
  en: "The zip has a password. Unpack it and import its files."
  zh: "zip 有密码。请先解压，再导入其中的文件。"
odd_compression:
  en: "It is packed by a method other than Deflate. Unpack the zip and import its files."
  zh: "压缩方式不是 Deflate。请先解压，再导入其中的文件。"
damaged_zip:
  en: "The zip is damaged or incomplete. Download or pack it again."
  zh: "zip 已损坏或不完整。请重新下载或打包。"
empty_zip:
  en: "The zip holds no files. Pack it again."
  zh: "zip 里没有文件。请重新打包。"
too_deep:
  en: "Zips are nested more than {most} deep. Unpack the outer ones."
  zh: "zip 嵌套超过 {most} 层。请先解开外层。"
too_many_members:
  en: "The zip holds more than {most} files. Split it."
  zh: "zip 里的文件超过 {most} 个。请拆分。"
unpacks_too_large:
  en: "The zip unpacks to more than {mib} MiB. Split it."
  zh: "zip 解压后超过 {mib} MiB。请拆分。"
packed_cards_too_large:
  en: "The compressed cards in the zip's PNGs unpack to more than {mib} MiB. Split the zip."
  zh: "zip 中 PNG 所含的压缩角色卡解压后超过 {mib} MiB。请拆分 zip。"
too_nested:
  en: "The JSON is nested too deeply to be a chat. Export it again."
  zh: "JSON 嵌套过深，不像聊天记录。请重新导出。"
too_many_messages:
  en: "It holds more than {most} messages, swipes included. Split it."
  zh: "消息（含备选回复）超过 {most} 条。请拆分。"
too_many_lines:
  en: "It has more than {most} lines. Split it."
  zh: "文件超过 {most} 行。请拆分。"
too_many_values:
  en: "Its JSON has more than {most} values, counted by commas and brackets. Split it, or remove what extensions have stored in it."
  zh: "JSON 里的值超过 {most} 个（按逗号和括号计）。请拆分，或删掉扩展存在里面的数据。"
too_many_swipes:
  en: "A message has more than {most} swipes, which is too many for a chat with so many variables. Delete some swipes or variables."
  zh: "有一条消息的备选回复超过 {most} 条，对于变量这么多的聊天来说太多了。请删掉一些备选回复或变量。"
no_messages:
  en: "The chat holds no messages. Export it again."
  zh: "聊天记录里没有消息。请重新导出。"
empty_log:
  en: "Nothing is said in this log, so no story was made."
  zh: "这份日志里没有对话，因此没有生成故事。"
bad_line:
  en: "Line {line} is not a JSON object. Mend or remove it. Any earlier import is kept."
  zh: "第 {line} 行不是 JSON 对象。请修正或删除。此前导入的内容不受影响。"
bad_entry_id:
  en: "The entry on line {line} has no id, or one that is taken. Mend or remove it. Any earlier import is kept."
  zh: "第 {line} 行的条目没有 ID，或 ID 重复。请修正或删除。此前导入的内容不受影响。"
bad_parent:
  en: "The entry on line {line} names a parent that does not come before it. Mend its parentId. Any earlier import is kept."
  zh: "第 {line} 行条目的父条目没有出现在它之前。请修正 parentId。此前导入的内容不受影响。"
torn_line:
  en: "The last line ({line}) is broken or cut short, and was left out."
  zh: "最后一行（第 {line} 行）有误或不完整，已略过。"
bad_lines:
  en: "Lines that are not messages were left out: {count}, starting with {lines}. Mend them and import the file again."
  zh: "有 {count} 行不是消息，已略过，最前面的是第 {lines} 行。修正后可重新导入。"
not_played:
  en: "These settings of the chat are kept for export, but have no effect here: {fields}."
  zh: "聊天的这些设置会保留以供导出，但在这里不起作用：{fields}。"
no_world:
  en: "The chat's lorebook, {name}, is not in the library. Import it, and attach it with /rp story world."
  zh: "库里没有这份聊天绑定的世界书 {name}。请先导入，再用 /rp story world 附加。"
no_card:
  en: "The library has no card for {names}, so a stand-in plays until you import it."
  zh: "库里没有 {names} 的角色卡，导入之前暂由内置角色代演。"
played_since:
  en: "The story has been played since its last import, and stays where it is. The file's new messages are a branch: /rp tree {place} goes there."
  zh: "这个故事在上次导入后又玩过，进度保持不变。文件里的新消息成了一条分支，可用 /rp tree {place} 前往。"
in_play:
  en: "The story was written to during the import. Nothing is lost: import the file again."
  zh: "导入期间故事有了新内容。没有任何丢失，请重新导入。"
send_file:
  en: "Now send the file, within five minutes. Send a card as a file: as a picture it may lose its data."
  zh: "请在五分钟内发送文件。角色卡请以文件形式发送，以图片发送可能丢失数据。"
name_path:
  en: "Name a file, folder or zip: /rp library import <path>"
  zh: "请指定文件、文件夹或 zip：/rp library import <路径>"
busy:
  en: "A file is being imported into this ⟦server|group⟧. Try again when it is done."
  zh: "本⟦服务器|群⟧正在导入文件。请等它完成后再试。"
fetch_failed:
  en: "The file could not be downloaded ({reason}). Send it again."
  zh: "文件下载失败（{reason}）。请重新发送。"
no_address:
  en: "The QQ client gave no address for the file. Send it again; if that fails, ask the operator to check NapCat's packet service, or to turn on enableLocalFile2Url."
  zh: "QQ 客户端没有提供文件的下载地址。请重新发送；如果仍不行，请让机器人主人检查 NapCat 的 packet 服务，或开启 enableLocalFile2Url。"
report_attached:
  en: "This is the end of the report. All of it is in the file."
  zh: "以下是报告的结尾，完整内容见文件。"
unread_facts:
  en: "Some of pi-roleplay's recorded facts could not be read, and are left out: {count}. Check /rp state show, and add them with /rp state set."
  zh: "pi-roleplay 记录的事实中有 {count} 条无法读取，未导入。请用 /rp state show 核对，并用 /rp state set 补上。"
no_logs:
  en: "No chat or log has been imported. Bring some in with talekeep import PATH, or name a story."
  zh: "还没有导入任何聊天记录或日志。请先运行 talekeep import 路径，或指定一个故事。"
no_logs_of_project:
  en: "No imported log was recorded in {project}. Check the folder, or leave out --project."
  zh: "没有在 {project} 记录的已导入日志。请检查文件夹，或去掉 --project。"
story_or_project:
  en: "Give either an id or --project."
  zh: "请给出 id 或 --project，二选一。"
needs_folder:
  en: "With --project, --output must be a folder that exists."
  zh: "使用 --project 时，--output 必须是已存在的文件夹。"
