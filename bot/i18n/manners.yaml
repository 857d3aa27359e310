# Pausing, speaking unasked, and other bots.
paused:
  en: "Play is paused here until a moderator types /rp story pause off. Talk is remembered, but not answered."
  zh: "这里已暂停，直到管理员输入 /rp story pause off。期间的对话会被记住，但不会得到回复。"
paused_for:
  en: "Play is paused here for {minutes} more min, or until a moderator types /rp story pause off. Talk is remembered, but not answered."
  zh: "这里已暂停，{minutes} 分钟后恢复，管理员也可输入 /rp story pause off 提前恢复。期间的对话会被记住，但不会得到回复。"
resumed:
  en: "The pause is over."
  zh: "暂停已结束。"
not_paused:
  en: "Play was not paused here."
  zh: "这里并没有暂停。"
bad_pause:
  en: "Nothing was paused. {reason} Or leave it out, to pause until further notice."
  zh: "没有暂停。{reason}不写时长则一直暂停。"
bad_duration:
  en: "Write a length of time up to a year, such as 30m, 2h or 1d."
  zh: "请写一年以内的时长，例如 30m、2h 或 1d。"
too_soon:
  en: "Write at least {minutes}m."
  zh: "请写不短于 {minutes}m 的时长。"
bad_hours:
  en: "Write two different times of day, such as 23:00-08:00."
  zh: "请写两个不同的时刻，例如 23:00-08:00。"
exchange_ended:
  en: "That was a long run of quick replies, as with another bot. The messages are kept; wait half a minute, then call again."
  zh: "连续快速往返太多次了，像是在和另一个机器人对话。消息都已保留；请等半分钟再叫。"
not_this_server:
  en: "That button belongs to another server, so nothing changed."
  zh: "这个按钮属于别的⟦服务器|群⟧，未作改动。"
bad_length:
  en: "Write short, medium, long, or a number of words from {least} to {most}."
  zh: "请写短、中、长，或 {least} 到 {most} 之间的字数。"
