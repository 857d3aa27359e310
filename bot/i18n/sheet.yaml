# The character sheet.
line:
  en: "• {text}"
  zh: "• {text}"
stats:
  en: "stats"
  zh: "属性"
empty:
  en: "Nothing is recorded for {name} yet. A moderator can begin with /rp state set {name} HP 10/10."
  zh: "{name}还没有任何记录。管理员可以先用 /rp state set {name} 生命 10/10。"
nobody:
  en: "Nobody in this story is called “{name}”.{hint} /rp state show has everyone's sheet."
  zh: "故事里没有叫“{name}”的人。{hint}/rp state show 可查看所有人的状态。"
