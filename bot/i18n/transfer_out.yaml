# Exporting, and handing stories to channels.
asset:
  en: "Exported {id}."
  zh: "已导出 {id}。"
story:
  en: "Exported the story. Messages: {count}."
  zh: "已导出故事，共 {count} 条消息。"
story_withheld:
  en: "Exported the story. Messages: {count}. Secret or hidden ones left out: {withheld}; the secrets option includes them."
  zh: "已导出故事，共 {count} 条消息。另有 {withheld} 条秘密或隐藏消息未包含，加上 secrets 选项即可一并导出。"
saved:
  en: "Saved as {path}"
  zh: "已保存为 {path}"
cannot_write:
  en: "{path} cannot be written ({reason}). Choose another folder."
  zh: "无法写入 {path}（{reason}）。请换一个文件夹。"
too_large:
  en: "Even zipped, the file is over this platform's {mib} MiB. Ask the operator to run talekeep export."
  zh: "文件压缩后仍超过本平台的 {mib} MiB 上限。请让机器人主人运行 talekeep export。"
upload_failed:
  en: "The file could not be sent. Check that the bot may send files here, and try again."
  zh: "文件没有发出去。请确认机器人可以在这里发文件，然后重试。"
bad_format:
  en: "“{format}” is not a format for this. Use one of: {formats}."
  zh: "不能导出为“{format}”。可用格式：{formats}。"
unknown:
  en: "No persona, world or story has the id “{id}”. talekeep stories lists the stories.{hint}"
  zh: "没有 ID 为“{id}”的角色、世界或故事。talekeep stories 可列出所有故事。{hint}"
no_story:
  en: "No story has the id “{id}”. talekeep stories lists them."
  zh: "没有 ID 为“{id}”的故事。talekeep stories 可列出所有故事。"
no_stories:
  en: "No stories were found."
  zh: "没有符合条件的故事。"
no_channel:
  en: "“{channel}” is not a known channel. Write discord:CHANNEL_ID --server SERVER_ID, qq:group:NUMBER, qq:private:NUMBER, official_qq:group:OPENID or terminal."
  zh: "不认识频道“{channel}”。请写成 discord:频道ID --server 服务器ID、qq:group:群号、qq:private:QQ号、official_qq:group:OPENID 或 terminal。"
being_played:
  en: "{channel} is playing this story. Start or resume another one there first."
  zh: "{channel} 正在玩这个故事。请先在那里新建或恢复别的故事。"
handed:
  en: "The story now belongs to {channel}. A moderator there starts it with /rp story resume {id}"
  zh: "故事已交给 {channel}。那里的管理员输入 /rp story resume {id} 即可开始。"
secret:
  en: "secret"
  zh: "秘密"
messages:
  en: "{count} messages"
  zh: "{count} 条消息"
state:
  en: "How things stand"
  zh: "当前状态"
history:
  en: "What changed"
  zh: "状态变迁"
colophon:
  en: "Kept by Talekeep"
  zh: "由 Talekeep 记录"
