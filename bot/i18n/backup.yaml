# Backing up, restoring and verifying.
not_copied:
  en: "The database could not be copied to {file} ({reason}), and was left as it is. Check the free disk space and the folder's permissions."
  zh: "无法把数据库复制到 {file}（{reason}），数据库未作改动。请检查磁盘空间和目录权限。"
written:
  en: "Backed up to {file}. It holds every story; the secrets in .env are not in it."
  zh: "已备份到 {file}。其中包含所有故事；.env 中的密钥不在其中。"
exists:
  en: "{file} already exists, and was left alone. Give another name."
  zh: "{file} 已存在，未作改动。请换一个文件名。"
nothing_here:
  en: "This home has no database yet. Run the command in the bot's home folder, or set TALEKEEP_HOME."
  zh: "这个主目录还没有数据库。请在机器人的主目录中运行，或设置 TALEKEEP_HOME。"
no_such_file:
  en: "There is no file {file}. Give a zip made by `talekeep backup`, or a Talekeep database file."
  zh: "找不到文件 {file}。请提供 `talekeep backup` 生成的 zip，或 Talekeep 的数据库文件。"
unreadable:
  en: "{file} is not a whole Talekeep backup ({reason}). Nothing was changed. Copy it again, or use another."
  zh: "{file} 不是完整的 Talekeep 备份（{reason}）。未作任何改动。请重新复制，或换一份备份。"
no_database:
  en: "it holds no sound Talekeep database"
  zh: "其中没有完好的 Talekeep 数据库"
no_room:
  en: "Unpacking the backup takes {megabytes} MB, more than the disk has free. Nothing was changed."
  zh: "解压备份需要 {megabytes} MB，磁盘剩余空间不够。未作任何改动。"
in_use:
  en: "Talekeep is using this database. Stop every process of it, and restore then."
  zh: "Talekeep 正在使用这个数据库。请先停止它的所有进程，再恢复。"
would_replace:
  en: "Nothing was restored, because it would replace:\n{what}\nAdd --replace to go ahead. What is replaced is backed up first."
  zh: "没有恢复，因为这会替换：\n{what}\n确定要替换，请加上 --replace。被替换的内容会先备份。"
the_database:
  en: "the database, which is not empty"
  zh: "数据库（其中已有数据）"
damaged_database:
  en: "the database, which is damaged"
  zh: "数据库（已损坏）"
more_files:
  en: "and {count} more files"
  zh: "以及另外 {count} 个文件"
set_aside:
  en: "The damaged database was moved to {file}."
  zh: "损坏的数据库已移到 {file}。"
kept:
  en: "What was here is backed up in {file}."
  zh: "原有内容已备份到 {file}。"
settings_in_force:
  en: "The backup's settings are now {file}. Put their secrets in .env."
  zh: "备份中的配置已写入 {file}。请把相应的密钥填进 .env。"
settings_aside:
  en: "This home keeps its own settings. The backup's are in {file}."
  zh: "当前主目录的配置保持不变。备份中的配置在 {file}。"
restored:
  en: "Restored the database. Library files: {files}."
  zh: "数据库已恢复。资料库文件：{files} 个。"
damaged_story:
  en: "Story {story} in {channel} is damaged: {fault}."
  zh: "{channel} 的故事 {story} 已损坏：{fault}。"
verified:
  en: "Stories: {stories}. Entries: {entries}. Damaged stories: {damaged}."
  zh: "故事：{stories} 个。条目：{entries} 条。损坏的故事：{damaged} 个。"
how_to_recover:
  en: "In a damaged story's channel, /rp story recover carries on from its last sound point. An older backup may have the story whole."
  zh: "在损坏故事所在的频道或群里，可用 /rp story recover 从最后完好的位置继续。较早的备份里可能有完整的故事。"
damaged_file:
  en: "The database file is damaged. To keep all that can still be read, stop the bot, run `talekeep backup`, and then `talekeep restore` that backup with --replace. Check the disk too."
  zh: "数据库文件已损坏。要保住仍可读取的全部内容，请停止机器人，运行 `talekeep backup`，再用 `talekeep restore` 加 --replace 恢复这份备份。也请检查磁盘。"
salvaged:
  en: "The database file is damaged, and this backup holds all that could still be read. `talekeep verify` names the stories that suffered. Keep your older backups."
  zh: "数据库文件已损坏，这份备份包含仍可读取的全部内容。`talekeep verify` 会列出受损的故事。请保留较早的备份。"
damaged_backup:
  en: "The database in {file} is damaged. Records that cannot be read are left out of a restore."
  zh: "{file} 中的数据库已损坏。恢复时会略去无法读取的记录。"
beyond_repair:
  en: "The database file is so damaged that no story can be found in it. Bring back an older backup with `talekeep restore FILE --replace`, which keeps this file beside it."
  zh: "数据库文件损坏严重，其中找不到任何故事。请用 `talekeep restore 文件 --replace` 恢复较早的备份；这个文件会另行保留。"
needs_operator:
  en: "The bot's records are damaged, so that was not saved. The operator's log says how to mend them."
  zh: "机器人的记录已损坏，这次没能保存。机器人主人可在日志中查看修复办法。"
not_damaged:
  en: "This story can be played as it stands, so there is nothing to recover."
  zh: "这个故事可以照常游玩，不需要挽救。"
nothing_sound:
  en: "The damage is at this story's very beginning, so nothing of it can be played. Start another with /rp story new, or ask the operator for a backup."
  zh: "损坏发生在故事的最开头，没有可以继续的部分。请用 /rp story new 开始新故事，或向机器人主人索取备份。"
recovered_title:
  en: "{title} (recovered)"
  zh: "{title}（已挽救）"
recovered_all:
  en: "Play carries on in a copy of this branch, without the damage. Messages kept: {kept}. None was left out. The damaged story, with its other branches, stays in /rp story list."
  zh: "已复制当前分支并继续，副本不含损坏的部分。保留消息：{kept} 条，没有略去。损坏的故事及其他分支仍在 /rp story list 中。"
recovered:
  en: "Play carries on in a copy of the story, from just before the damage. Messages kept: {kept}. Left out: {left_out}. The damaged story stays in /rp story list."
  zh: "已复制故事，并从损坏处之前继续。保留消息：{kept} 条；略去：{left_out} 条。损坏的故事仍在 /rp story list 中。"
