# Importing cards and books.
only_a_picture:
  en: "This picture holds no character. Chat apps and editors strip it: download the original card, and send it as a file or in a zip."
  zh: "这张图片里没有角色数据。聊天软件和图片编辑器会把它去掉：请下载原始角色卡，并以文件或压缩包的形式发送。"
unrecognised:
  en: "This is not a character card, a lorebook, a preset or a chat. Export it from SillyTavern as PNG, JSON, CHARX or JSONL, or write a card in Talekeep's own YAML or Markdown."
  zh: "这不是角色卡、世界书、预设或聊天记录。请从 SillyTavern 导出为 PNG、JSON、CHARX 或 JSONL，或用 Talekeep 自己的 YAML、Markdown 格式写角色卡。"
bad_json:
  en: "Its JSON is broken or cut short at line {line}, column {column}. Correct it there, or download the file again. JSON allows no comments, and no comma before a closing bracket."
  zh: "JSON 在第 {line} 行第 {column} 列损坏或被截断。请在该处改正，或重新下载文件。JSON 不允许注释，右括号前也不能有逗号。"
damaged:
  en: "The file is damaged, encrypted or cut short. Download or export it again."
  zh: "文件已损坏、被加密或不完整。请重新下载或导出。"
too_deep:
  en: "Its JSON is nested more than {depth} levels deep, or has a number of thousands of digits. No card needs that: export it again."
  zh: "JSON 嵌套超过 {depth} 层，或含有上千位的数字。角色卡不需要这样的结构：请重新导出。"
too_large:
  en: "Its JSON is larger than {mib} MiB. Split the book into several."
  zh: "JSON 超过 {mib} MiB。请把世界书拆成几本。"
too_many_entries:
  en: "A book can have at most {most} entries. Split it into several, and attach them all to the story."
  zh: "一本世界书最多 {most} 个条目。请拆成几本，再全部附加到故事。"
text_too_long:
  en: "The card's text, or one entry, is longer than {mib} MiB, which no model can read. Shorten it."
  zh: "角色卡正文或某个条目超过 {mib} MiB，没有模型能读完。请缩短。"
bad_portrait:
  en: "The portrait was left out: it is damaged, or over {mib} MiB or {megapixels} megapixels."
  zh: "头像未导入：它已损坏，或超过 {mib} MiB 或 {megapixels} 百万像素。"
older_chunk:
  en: "Its ccv3 data is damaged, so the older chara data was used."
  zh: "ccv3 数据已损坏，因此使用了较旧的 chara 数据。"
skipped_assets:
  en: "Only the portrait and the expressions are kept. Other assets skipped ({count}): {names}."
  zh: "只保留头像和表情图。跳过了另外 {count} 个资源：{names}。"
repaired:
  en: "{field} had the wrong type, and was read as well as it could be."
  zh: "{field} 的类型不对，已尽量按原意读取。"
no_name:
  en: "The card has no name, so it takes the file's: {name}."
  zh: "角色卡没有名字，因此使用文件名：{name}。"
linked_world:
  en: "The card is linked to the book {id}, which is not in the library yet. Import it under that file name, and it will be used."
  zh: "这张卡关联了世界书 {id}，但库里还没有。以这个文件名导入后即可生效。"
not_entries:
  en: "Entries skipped, as they have neither keys nor content: {count}."
  zh: "条目中有 {count} 项既没有关键词也没有内容，已跳过。"
not_enabled:
  en: "Entries that are off, as in SillyTavern, because they do not say that they are enabled: {count}. Remove “enabled: false” from their files to use them."
  zh: "有 {count} 个条目没有写明 enabled，因此和 SillyTavern 一样按停用处理。删去其文件里的“enabled: false”即可启用。"
vectorized:
  en: "Entries that are vectorized: {count}. Here they fire by their keys alone."
  zh: "有 {count} 个向量化条目。在这里它们只靠关键词触发。"
automation:
  en: "Entries that name an automation script, which will not run: {count}."
  zh: "有 {count} 个条目指定了自动化脚本，它们不会运行。"
bad_patterns:
  en: "Keys that look like patterns but are invalid or too large: {count}. They are matched as plain text."
  zh: "有 {count} 个关键词形似正则，但无效或过大，将按普通文本匹配。"
decorators:
  en: "These decorators have no effect, as in SillyTavern: {names}."
  zh: "和 SillyTavern 一样，这些装饰器不起作用：{names}。"
scripts:
  en: "Its scripts will not run, and are kept for export: {names}."
  zh: "它的脚本不会运行，仅保留用于导出：{names}。"
html_scripts:
  en: "Its HTML scripts need a browser, so they never run."
  zh: "它的 HTML 脚本需要浏览器，不会运行。"
unknown_macros:
  en: "These macros are not known, and stay as written: {names}."
  zh: "无法识别这些宏，将保持原样：{names}。"
namesake:
  en: "The id {taken} is taken, and stays as it was; this is {id}. If it is a new version, remove both (/rp library remove, or delete their folders) and import it again."
  zh: "id {taken} 已被占用且保持不变，这一份是 {id}。如果它是新版本，请移除两者（/rp library remove，或删除其文件夹）后重新导入。"
fenced:
  en: "The card is inside a code fence (```). Save only what is between the fence's two lines, as a .json, .yaml or .md file."
  zh: "角色卡写在代码围栏（```）里。请只把两行围栏之间的内容另存为 .json、.yaml 或 .md 文件。"
