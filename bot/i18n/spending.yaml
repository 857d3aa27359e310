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
server_cap:
  en: "This ⟦server|group⟧ has reached its limit for today. It resets in {wait}."
  zh: "这里今天的额度已用完，{wait}后重置。"
overall_cap:
  en: "The bot has reached its limit for today. It resets in {wait}."
  zh: "机器人今天的总额度已用完，{wait}后重置。"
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
