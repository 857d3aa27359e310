# What is wrong with a setting.
needs_list:
  en: "Write a list, such as [one, two]."
  zh: "请写列表，例如 [甲, 乙]。"
missing:
  en: "This setting is needed. Add it."
  zh: "缺少这一项，请补上。"
bad_name:
  en: "Name it with up to 40 letters, digits, dots and dashes. “default” is taken."
  zh: "名称最多 40 个字，只能用文字、数字、点和连字符，且不能是“default”。"
model_needs_address:
  en: "Give this model its name, and a base_url unless it shares that of `model`."
  zh: "请写上这个模型的 name；如果不与 model 共用地址，还要写 base_url。"
unknown_fallback:
  en: "Name another entry of `models`, or “default” for `model` itself.{hint}"
  zh: "请写 models 中另一个模型的名称；写“default”表示 model 本身。{hint}"
needs_price:
  en: "A cap on money needs this model's price for a million tokens. Add price: {{input: …, output: …}}, with 0 if it is free."
  zh: "设置了金额上限，就需要这个模型每百万 token 的价格。请加上 price: {{input: …, output: …}}，免费则写 0。"

# Saving.
at:
  en: "{key}: {reason}"
  zh: "{key}：{reason}"
unsaved:
  en: "Nothing was saved.\n{problems}"
  zh: "未保存任何更改。\n{problems}"
key_again:
  en: "The saved key would go to a new address. Type the key for that address. If it is on another form, remove it there first, and type it afterwards."
  zh: "已保存的密钥会被发往新的地址。请输入新地址的密钥。如果密钥在另一张表单里，请先在那里移除，改完再重新输入。"
password_again:
  en: "This holds a hidden password. To change it, type all of it, with the password."
  zh: "其中含有已隐藏的密码。如需修改，请连同密码完整输入。"
odd_key:
  en: "This is too long, or holds a character that no key has, such as a curly quote. Copy it again."
  zh: "内容过长，或含有密钥中不会出现的字符（如弯引号）。请重新复制。"
entangled:
  en: "talekeep.yaml shares this with another setting, through an anchor or a merge. Change it in the file."
  zh: "talekeep.yaml 通过锚点或合并让它与其他设置共用。请直接在文件里修改。"
changed_meanwhile:
  en: "talekeep.yaml was changed at this very moment, so nothing was saved. Save again."
  zh: "talekeep.yaml 恰好在此刻被修改，因此未保存。请再保存一次。"
conflict:
  en: "Someone has changed this to “{value}” since you opened the page. Save again to replace it with what is here."
  zh: "在你打开页面之后，有人把它改成了“{value}”。再保存一次即可用这里的内容替换。"
overridden:
  en: "The variable {name} sets this, and wins over the file. Change it there."
  zh: "此项由变量 {name} 设定，其优先级高于文件。请在那里修改。"
needs_mapping:
  en: "Write JSON, such as {{\"top_k\": 40}}."
  zh: "请填写 JSON，例如 {{\"top_k\": 40}}。"
too_long:
  en: "Write at most {most} characters."
  zh: "最多可填写 {most} 个字符。"
no_section:
  en: "There is no such part of the settings. It may have been removed."
  zh: "设置里没有这一部分，它可能已被移除。"
needs_operator:
  en: "Only the bot's operator may do this."
  zh: "只有机器人的运营者可以执行此操作。"
needs_key:
  en: "This provider needs a key. Make one on its site, and paste it here."
  zh: "这家服务商需要密钥。请在其网站上创建一个并粘贴到这里。"
