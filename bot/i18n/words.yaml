# Facts that a moderator writes in plain words.
how_to_set:
  en: "Say whose it is, what, and its value:\n{examples}"
  zh: "请依次写出是谁的、什么、值是多少：\n{examples}"
how_to_remember:
  en: "Say what is remembered:\n{examples}"
  zh: "请写出要记住的事：\n{examples}"
incomplete:
  en: "Nothing was written. Say whose it is, what, and its value:\n{examples}"
  zh: "没有写入任何内容。请依次写出是谁的、什么、值是多少：\n{examples}"
nobody:
  en: "Nothing was written: nobody in this story is called “{name}”. Start with one of: {people}. A player joins by speaking, and a monster with /rp cast minor."
  zh: "没有写入任何内容：故事里没有叫“{name}”的人。请以其中一个名字开头：{people}。玩家发言后才算加入；怪物或配角请先用 /rp cast minor 添加。"
not_playing:
  en: "Nothing was written, since you are not in this story yet. Join it with /rp me name <name>."
  zh: "没有写入任何内容，因为你还不在这个故事里。请先用 /rp me name <名字> 加入。"
which:
  en: "Nothing was written: “{name}” could be more than one thing. Write one of: {choices}."
  zh: "没有写入任何内容：“{name}”可能指不止一样东西。请写其中之一：{choices}。"
which_domain:
  en: "Nothing was written. Say where on the sheet “{name}” goes, by putting one of these before it: {domains}."
  zh: "没有写入任何内容。请在“{name}”前面加上它属于哪一类：{domains}。"
too_long:
  en: "Nothing was written: that is longer than {most} characters. Shorten it."
  zh: "没有写入任何内容：超过了 {most} 个字，请缩短。"
no_maximum:
  en: "Nothing was written: “{name}” has no maximum. Give it one, as in {name} max 20."
  zh: "没有写入任何内容：“{name}”没有上限。请先设定，例如：{name} 上限 20。"
low_maximum:
  en: "Nothing was written: a maximum must be more than 0."
  zh: "没有写入任何内容：上限必须大于 0。"
too_many:
  en: "Nothing was written: set from 1 to {most} facts at a time."
  zh: "没有写入任何内容：每次可以设定 1 到 {most} 项。"
