# Waiting for players.
waiting:
  en: "Waiting for {names}. {way_out}"
  zh: "等待{names}发言。{way_out}"
waiting_up_to:
  en: "Waiting up to {time} for {names}. {way_out}"
  zh: "等待{names}发言，最多 {time}。{way_out}"
go_on_by_cue:
  en: "A moderator can go on with /rp scene cue <persona>."
  zh: "管理员可以用 /rp scene cue <角色> 直接继续。"
go_on_by_tick:
  en: "A moderator can go on with /rp sim tick."
  zh: "管理员可以用 /rp sim tick 直接继续。"
seconds:
  en: "{count} s"
  zh: "{count} 秒"
minutes:
  en: "{count} min"
  zh: "{count} 分钟"
hours:
  en: "{count} h"
  zh: "{count} 小时"
days:
  en: "{count} days"
  zh: "{count} 天"
bad_wait:
  en: "Write everyone, off, or a length of time up to a year, such as 30m, 12h or 2d."
  zh: "请写“所有人”、“关”，或一年以内的时长，例如 30分钟、12小时 或 2天。"
bad_seconds:
  en: "Write a number of seconds up to {most}, or off."
  zh: "请写不超过 {most} 的秒数，或“关”。"
too_long:
  en: "Write at most {minutes}m."
  zh: "请写不超过 {minutes} 分钟的时长。"
poke_is_no_post:
  en: "The story here goes in rounds, and a poke is not a move. Write what you do."
  zh: "这里按轮进行，戳一戳不算行动。请写下你要做什么。"
status:
  en: "Yet to post: {names}"
  zh: "尚未发言：{names}"
ping:
  en: "The story is waiting for {name}."
  zh: "大家在等{name}发言。"
