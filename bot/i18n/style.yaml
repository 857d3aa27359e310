# What the model reads about how to write, in the persona's language.
chosen:
  en: "The table has chosen this style. It wins over any other, and over how earlier replies were written:\n{rules}"
  zh: "本桌选定了以下文风，优先于其他要求，也不必沿用之前回复的写法：\n{rules}"
short:
  en: "- Length: one to three sentences, under 60 words."
  zh: "- 长度：一到三句话，不超过 80 字。"
medium:
  en: "- Length: one or two paragraphs, of 80 to 160 words in all."
  zh: "- 长度：一两段，共 120 到 250 字。"
long:
  en: "- Length: three to five paragraphs, of 250 to 400 words in all."
  zh: "- 长度：三到五段，共 400 到 600 字。"
words:
  en: "- Length: about {count} words."
  zh: "- 长度：{count} 字左右。"
past:
  en: "- Narrate in the past tense. Speech keeps its own."
  zh: "- 叙述用过去时，像在讲已经发生的事；对白不受影响。"
present:
  en: "- Narrate in the present tense. Speech keeps its own."
  zh: "- 叙述用现在时，像事情正在眼前发生；对白不受影响。"
first:
  en: "- Narrate in the first person, as “I”."
  zh: "- 用第一人称叙述，自称“我”。"
second:
  en: "- Narrate in the second person: the players' characters are “you”, and everyone else goes by name."
  zh: "- 用第二人称叙述：称玩家的角色为“你”或“你们”，其他人用名字。"
third:
  en: "- Narrate in the third person: outside speech, nobody is “I” or “you”."
  zh: "- 用第三人称叙述：对白之外不用“我”和“你”。"
bubbles:
  en: "- Write as in a chat: up to {count} short messages, each on a line of its own."
  zh: "- 像聊天打字那样写：最多 {count} 条短消息，每条一行。"
phrase:
  en: "“{text}”"
  zh: "“{text}”"
worn:
  en: "You keep repeating these. Leave them out this time, and do not just reword them: {phrases}"
  zh: "这些说法你最近反复在用，这次不要再用，也不要只换个近义词：{phrases}"
