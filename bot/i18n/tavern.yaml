# Greetings, worlds, the note, and editing the library.
greetings:
  en: "The card has {count} greetings: /rp swipe shows the next, until the first turn."
  zh: "这张卡有 {count} 条开场白：在第一回合之前，可用 /rp swipe 换下一条。"
swiped:
  en: "Greeting {number} of {count}."
  zh: "第 {number} 条开场白，共 {count} 条。"
only_greeting:
  en: "The card has only one greeting. /rp library edit can add another, as greeting2."
  zh: "这张卡只有一条开场白。可用 /rp library edit 添加，字段写 greeting2。"
more_personas:
  en: "…and {count} more. Search with /rp list <words>, or see the next page: /rp list {words}"
  zh: "……还有 {count} 个。可用 /rp list <关键词> 搜索，或查看下一页：/rp list {words}"
worlds_attached:
  en: "Attached to this story: {attached}."
  zh: "本故事附加的世界：{attached}。"
worlds:
  en: "Attached to this story: {attached}. From the card: {hers}."
  zh: "本故事附加的世界：{attached}。角色卡自带：{hers}。"
not_attached:
  en: "That world is not attached to this story. Attached: {attached}."
  zh: "这个故事没有附加那个世界。已附加：{attached}。"
too_many_worlds:
  en: "A story can have at most {most} worlds attached. Remove one with /rp story world remove <id>."
  zh: "一个故事最多附加 {most} 个世界。请先用 /rp story world remove <id> 去掉一个。"
note:
  en: "The author's note is at depth {depth}, counted in messages from the end. /rp story note off removes it."
  zh: "作者备注的深度是 {depth}，即插在距末尾 {depth} 条消息处。用 /rp story note off 可以清除。"
no_note:
  en: "This story has no author's note. Set one with /rp story note <text>."
  zh: "这个故事没有作者备注。可用 /rp story note <内容> 设置。"
note_too_long:
  en: "A note can have at most {most} characters. Put longer material in a world."
  zh: "注释最多 {most} 个字符。更长的内容请写进世界。"
not_own:
  en: "This ⟦server|group⟧ has no persona or world of its own called {id}. Only the operator can remove the operator's."
  zh: "本⟦服务器|群⟧没有 id 为 {id} 的自有角色或世界。机器人主人提供的内容只能由机器人主人移除。"
removed:
  en: "Removed this ⟦server|group⟧'s {id}. If the operator has one of that id, it is used again."
  zh: "已移除本⟦服务器|群⟧的 {id}。如果机器人主人有同 id 的内容，会恢复使用它。"
no_field:
  en: "That field cannot be edited here. These can: {fields}."
  zh: "这个字段不能在这里修改。可以修改：{fields}。"
no_entry:
  en: "Name an entry of {id}, core for its core, settings for its settings, or new to add an entry: /rp library edit {id} <entry>.{hint}"
  zh: "请指定 {id} 的一个条目，或写“核心”修改核心设定、写“设置”修改设置、写“新建”添加条目：/rp library edit {id} <条目>。{hint}"
needs_text:
  en: "A persona needs a name, so nothing was changed."
  zh: "角色必须有名字，因此没有做任何修改。"
needs_keys:
  en: "A new entry needs keys and text: /rp library edit {id} new Mill, miller: It burned down last spring."
  zh: "新条目需要关键词和内容：/rp library edit {id} 新建 磨坊，磨坊主：去年春天被烧毁了。"
edited:
  en: "Saved “{field}” in {name}. It applies from the next reply, on this ⟦server|group⟧ alone."
  zh: "已保存 {name} 的“{field}”。从下一条回复起生效，仅限本⟦服务器|群⟧。"
how_to_edit:
  en: "To change it: /rp library edit {id} {field} <new text>. A lone - empties it."
  zh: "修改方法：/rp library edit {id} {field} <新内容>。只写一个 - 则清空。"
how_to_edit_entry:
  en: "To change it: /rp library edit {id} {field} <new text>. In place of the text, “keys: a, b” sets its keys and “enabled: no” turns it off."
  zh: "修改方法：/rp library edit {id} {field} <新内容>；把新内容换成“关键词：甲，乙”可修改关键词，换成“启用：否”可停用。"
too_long_for_form:
  en: "This is too long for a form. For a small change, export it, edit the file and import it."
  zh: "内容太长，无法放进表单。如果只想小改，请导出、修改文件后再导入。"
box_text:
  en: "Text"
  zh: "内容"
box_name:
  en: "Name"
  zh: "名称"
box_keys:
  en: "Keys, with commas between"
  zh: "关键词，用逗号分隔"
greeting_not_yours:
  en: "Choosing the greeting takes a moderator."
  zh: "开场白需要由管理员来选择。"
stale_form:
  en: "This text was changed while the form was open, so nothing was saved. Open it again."
  zh: "表单打开期间这段内容已被修改，因此没有保存。请重新打开。"
nicknames_now:
  en: "These replace the earlier nicknames: {names}"
  zh: "原有昵称已替换为：{names}"
