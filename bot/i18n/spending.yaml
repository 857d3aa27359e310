# Limits, for players.
player_pace:
  en: "That is a lot of messages. I will answer you again in {wait}."
  zh: "消息有点多。{wait}后我再回复你。"
server_pace:
  en: "This ⟦server|group⟧ is sending a lot of messages. Replies resume in {wait}."
  zh: "这里的消息有点多。{wait}后恢复回复。"
player_cap:
  en: "You have reached your limit for today. It resets in {wait}."
  zh: "你今天的额度已用完，{wait}后重置。"
chat_cap:
  en: "This chat has reached its limit for today. It resets in {wait}."
  zh: "这个私聊今天的额度已用完，{wait}后重置。"
server_cap:
  en: "This ⟦server|group⟧ has reached its limit for today. It resets in {wait}."
  zh: "这里今天的额度已用完，{wait}后重置。"
overall_cap:
  en: "The bot has reached its limit for today. It resets in {wait}."
  zh: "机器人今天的总额度已用完，{wait}后重置。"
turn_limit:
  en: "That message has had all the tries that one may, so {name} has not answered. Call again, or use /rp retry."
  zh: "这条消息的尝试次数已用完，{name}还没有回复。请再叫一次，或使用 /rp retry。"
turn_limit_advice:
  en: "The turn made the {most} requests that one turn may. Let fewer personas answer, or raise limits.calls_per_turn."
  zh: "这个回合已用完单回合允许的 {most} 次请求。请减少同时回复的角色，或调高 limits.calls_per_turn。"
storage_full:
  en: "The stories here have filled their {mib} MiB, so nothing new is kept or answered. A moderator can make room: /rp story list, then /rp story delete."
  zh: "这里的故事已占满 {mib} MiB，新的内容不会保存，也不会得到回复。管理员可以腾出空间：先 /rp story list，再 /rp story delete。"
no_room:
  en: "That would take the stories here past their {mib} MiB. To make room: /rp story list, then /rp story delete."
  zh: "这会让这里的故事超过 {mib} MiB。腾出空间：先 /rp story list，再 /rp story delete。"
message_too_long:
  en: "Message {number} of this file is longer than {most} characters. Shorten it, or ask the operator to import the file."
  zh: "这个文件的第 {number} 条消息超过了 {most} 个字符。请缩短它，或请机器人主人导入这个文件。"
seconds:
  en: "{count} s"
  zh: "{count} 秒"
minutes:
  en: "{minutes} min"
  zh: "{minutes} 分钟"
hours:
  en: "{hours} h {minutes} min"
  zh: "{hours} 小时 {minutes} 分钟"

# /rp status.
bill:
  en: "calls {calls} · tokens {tokens} ({cached} cached){money}"
  zh: "调用 {calls} 次 · token {tokens}（缓存 {cached}）{money}"
today:
  en: "Used today: {bill}"
  zh: "今日用量：{bill}"
today_channel:
  en: "In this ⟦channel|group⟧: {bill}"
  zh: "其中本⟦频道|群⟧：{bill}"
today_player:
  en: "By you: {bill}"
  zh: "其中你：{bill}"
server_standing:
  en: "Daily limit here: {parts}"
  zh: "这里的每日额度：{parts}"
player_standing:
  en: "Your daily limit: {parts}"
  zh: "你的每日额度：{parts}"
used_turns:
  en: "{used} of {most} turns"
  zh: "回合 {used}/{most}"
used_calls:
  en: "{used} of {most} calls"
  zh: "调用 {used}/{most}"
used_tokens:
  en: "{used} of {most} tokens"
  zh: "token {used}/{most}"
used_money:
  en: "{used} of {most}"
  zh: "金额 {used}/{most}"

# talekeep usage.
nothing:
  en: "No model has been called since {since}."
  zh: "自 {since} 以来没有调用过模型。"
bad_dimension:
  en: "Usage cannot be grouped by “{word}”. Choose from {choices}.{hint}"
  zh: "不能按“{word}”分组。可选：{choices}。{hint}"
estimates:
  en: "≈ The provider did not report every call, and those are estimated."
  zh: "≈ 服务商没有报告全部调用的用量，缺少的部分为估算。"
total:
  en: "total"
  zh: "合计"
day: {en: "day", zh: "日期"}
server: {en: "server", zh: "服务器"}
channel: {en: "channel", zh: "频道"}
player: {en: "player", zh: "玩家"}
purpose: {en: "purpose", zh: "用途"}
model: {en: "model", zh: "模型"}
calls: {en: "calls", zh: "调用"}
failed: {en: "failed", zh: "失败"}
input: {en: "input", zh: "输入"}
cached: {en: "cached", zh: "缓存"}
output: {en: "output", zh: "输出"}
money: {en: "cost", zh: "金额"}
