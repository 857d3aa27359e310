# Why a file cannot be read, and the fix.
unreadable:
  en: "The file cannot be opened ({reason}). Check its permissions."
  zh: "无法打开文件（{reason}）。请检查文件权限。"
too_large:
  en: "The file is larger than {mib} MiB. Split it or shorten it."
  zh: "文件超过 {mib} MiB。请拆分或精简。"
not_text:
  en: "The file is not text in UTF-8, UTF-16, GBK or Windows-1252, or holds stray bytes or control characters. Remove any, and save it as UTF-8."
  zh: "文件不是 UTF-8、UTF-16、GBK 或 Windows-1252 文本，或混有乱码字节、控制字符。请删去它们，并另存为 UTF-8。"
guessed_encoding:
  en: "The file is not UTF-8, and was read as {encoding}. A wrong guess would garble its text. Save it as UTF-8 to be sure."
  zh: "文件不是 UTF-8，已按 {encoding} 读取；如果猜错，文字会变成乱码。建议另存为 UTF-8。"
not_fields:
  en: "This is not a set of “key: value” lines. Write each field that way, with a space after the colon."
  zh: "这里不是“键: 值”形式的字段。请每行写一个字段，并在半角冒号后加空格。"
two_documents:
  en: "A second document starts here, after a “---” line. Keep one to a file."
  zh: "“---”之后出现了第二份文档。每个文件只能有一份。"
unknown_alias:
  en: "YAML reads “*{name}” as a reference, and finds none. Put text that starts with * in quotes."
  zh: "YAML 把“*{name}”当成了引用，但找不到它。以 * 开头的文字请加引号。"
too_complex:
  en: "The YAML is nested more than {depth} deep, or has more than {values} values. Simplify it."
  zh: "YAML 嵌套超过 {depth} 层，或值超过 {values} 个。请简化。"
odd_key:
  en: "YAML reads this as a field without a name. Put text that starts with {{ or [ in quotes."
  zh: "YAML 把这里当成了没有名字的字段。以 {{ 或 [ 开头的文字请加引号。"
repeated_key:
  en: "“{name}” was already set on line {first}. Keep one of the two."
  zh: "第 {first} 行已经写过“{name}”。请只保留一处。"
syntax:
  en: "The YAML is not valid ({reason}). Check the indentation, brackets and quotes, and quote text that holds a colon or starts with a symbol."
  zh: "YAML 有语法错误（{reason}）。请检查缩进、括号和引号；含冒号或以符号开头的文字请加引号。"
odd_indent:
  en: "The line is indented with a tab or a special space. Use ordinary spaces."
  zh: "这一行用制表符或全角等特殊空格缩进。请改用半角空格。"
full_width_colon:
  en: "The colon after the field's name is full-width (：). Use “:” and a space."
  zh: "字段名后面是全角冒号（：）。请改用半角“:”并加一个空格。"
unclosed_frontmatter:
  en: "The frontmatter that opens here is never closed. Add a line with only “---” after its last field."
  zh: "从这里开始的 frontmatter 没有结束。请在最后一个字段之后单独加一行“---”。"
late_frontmatter:
  en: "The frontmatter starts here, below other text. Move it to the very top."
  zh: "frontmatter 从这里才开始，上方还有别的文字。请把它移到文件最开头。"
leading_asterisk:
  en: "YAML cannot start a value with *. Put the whole value in single quotes."
  zh: "YAML 的值不能以 * 开头。请给整个值加上半角单引号。"
code_fence:
  en: "This line is a Markdown code fence, which is not YAML. Remove it, and the one that closes it."
  zh: "这一行是 Markdown 的代码围栏，不是 YAML。请把它和结尾的那一行都删掉。"
odd_space:
  en: "The space after the colon is a no-break or full-width one. Type an ordinary space."
  zh: "冒号后面是不换行空格或全角空格。请改用半角空格。"
fenced_fields:
  en: "The card is inside a code fence, so its fields are not read. Replace each of the two “```” lines with “---”."
  zh: "角色卡写在代码围栏里，其中的字段不会被读取。请把两行“```”都改成“---”。"
not_a_section:
  en: "“{marker}” begins no section, so what follows stays in the section above. A section's marker is spelled exactly, on a line of its own.{hint}"
  zh: "“{marker}”不是分节标记，后面的文字仍属于上一节。分节标记须拼写准确，并单独占一行。{hint}"
