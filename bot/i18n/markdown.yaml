# What stands for Markdown's marks where only plain text can be shown.
heading:
  en: "[{text}]"
  zh: "【{text}】"
action:
  en: "({text})"
  zh: "（{text}）"
struck:
  en: "{text} (struck out)"
  zh: "{text}（划掉）"
