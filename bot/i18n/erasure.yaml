# Erasing a player's text.
own:
  en: "This erases all that you have written in this ⟦server|group⟧'s stories, for good. /rp me forget everywhere does so on every server, without asking again."
  zh: "这会永久抹除你在本⟦服务器|群⟧各个故事里写过的全部内容。/rp me forget everywhere 会抹除所有⟦服务器|群⟧里的，且不再询问。"
other:
  en: "This erases all that {name} ({id}) has written in this ⟦server|group⟧'s stories, for good."
  zh: "这会永久抹除 {name}（{id}）在本⟦服务器|群⟧各个故事里写过的全部内容。"
what_stays:
  en: "The personas' replies, accepted facts, the operator's older backups and the messages in the chat itself stay."
  zh: "角色的回复、已确认的事实、机器人主人以前的备份，以及聊天软件里的消息本身会保留。"
type_yes:
  en: "To go ahead: /rp {command} yes"
  zh: "确认请发送：/rp {command} yes"
button:
  en: "Erase"
  zh: "抹除"
who:
  en: "Nobody in this story is called “{name}”. Give their user id or QQ number."
  zh: "这个故事里没有叫“{name}”的玩家。请提供其用户 id 或 QQ 号。"
done:
  en: "Erased. Messages: {messages}; stories: {stories}."
  zh: "已抹除。消息：{messages} 条；故事：{stories} 个。"
needs_id:
  en: "Give the player's id with its platform, such as discord:1234 or qq:1234."
  zh: "请提供带平台的玩家 id，例如 discord:1234 或 qq:1234。"
needs_yes:
  en: "This erases all that {id} has written, for good. Add --yes to go ahead."
  zh: "这会永久抹除 {id} 写过的全部内容。加上 --yes 才会执行。"
damaged:
  en: "Stories with a damaged record, in which some of the words may remain: {count}. The operator's log names them."
  zh: "有 {count} 个故事的记录已损坏，其中可能还留有部分内容。机器人主人可在日志中查看是哪些。"
damaged_story:
  en: "Story {story} is damaged, so some of the words may remain in it. `talekeep verify` says more."
  zh: "故事 {story} 已损坏，其中可能还留有部分内容。详情请运行 `talekeep verify`。"
