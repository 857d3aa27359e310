# What each of a command's arguments is called in its usage.
order:
  en: "names or action"
  zh: "名单或操作"
who:
  en: "who"
  zh: "谁"
persona:
  en: "persona"
  zh: "角色"
new_name:
  en: "name"
  zh: "名字"
few_words:
  en: "description"
  zh: "介绍"
kind:
  en: "kind"
  zh: "类型"
drawing:
  en: "what"
  zh: "内容"
whispered_picture:
  en: "picture"
  zh: "图片"
picture:
  en: "picture"
  zh: "图片"
wish:
  en: "wish"
  zh: "要求"
topic:
  en: "topic"
  zh: "主题"
variable:
  en: "name"
  zh: "名称"
fact:
  en: "who what value"
  zh: "谁 什么 值"
memory:
  en: "text"
  zh: "内容"
pin:
  en: "fact"
  zh: "事实"
listed:
  en: "number"
  zh: "编号"
summary:
  en: "text"
  zh: "内容"
search:
  en: "search"
  zh: "关键词"
title:
  en: "title"
  zh: "标题"
what:
  en: "what"
  zh: "内容"
id:
  en: "id"
  zh: "id"
key:
  en: "key"
  zh: "设置项"
value:
  en: "value"
  zh: "值"
turn:
  en: "turn"
  zh: "回合"
ref:
  en: "ref"
  zh: "序号"
json:
  en: "json"
  zh: "内容"
hint:
  en: "hint"
  zh: "提示"
n:
  en: "n"
  zh: "编号"
text:
  en: "text"
  zh: "内容"
story:
  en: "story"
  zh: "故事"
page:
  en: "page"
  zh: "页码"
where:
  en: "where"
  zh: "位置"
question:
  en: "question"
  zh: "问题"
scope:
  en: "scope"
  zh: "范围"
switch:
  en: "on|off prompts"
  zh: "开|关 条目"
character:
  en: "character"
  zh: "玩家角色"
file:
  en: "file"
  zh: "文件"
format:
  en: "format"
  zh: "格式"
secrets:
  en: "secrets"
  zh: "秘密"
do:
  en: "change"
  zh: "操作"
world:
  en: "world"
  zh: "世界"
note:
  en: "note"
  zh: "备注"
names:
  en: "old: new"
  zh: "原名：新名"
minor:
  en: "name"
  zh: "配角"
lore:
  en: "entry"
  zh: "条目"
entry:
  en: "entry"
  zh: "条目"
field:
  en: "field"
  zh: "字段"
content:
  en: "content"
  zh: "内容"
name:
  en: "name"
  zh: "名字"
description:
  en: "description"
  zh: "描述"
dice:
  en: "dice"
  zh: "骰子"
reason:
  en: "reason"
  zh: "理由"
message:
  en: "message"
  zh: "内容"
duration:
  en: "duration"
  zh: "时长"
player:
  en: "player"
  zh: "玩家"
confirm:
  en: "confirm"
  zh: "确认"
role:
  en: "role"
  zh: "身份"
premise:
  en: "premise"
  zh: "题材"
direction:
  en: "direction"
  zh: "指示"
tick:
  en: "tick"
  zh: "步数"
minutes:
  en: "minutes"
  zh: "分钟"
required:
  en: "{usage} <{blank}>"
  zh: "{usage} <{blank}>"
optional:
  en: "{usage} [{blank}]"
  zh: "{usage} [{blank}]"
words:
  en: "words"
  zh: "文字"
