# QQ's open platform.
bad_app_id:
  en: "Write the bot's AppID, in digits only, as q.qq.com shows it."
  zh: "请写机器人的 AppID，只用数字，与 q.qq.com 上显示的一致。"
bad_secret:
  en: "QQ refused official_qq.app_id with the secret in {name}. Copy the AppID and the AppSecret again from the bot's development settings at q.qq.com."
  zh: "QQ 拒绝了 official_qq.app_id 和 {name} 中的密钥。请到 q.qq.com 的机器人开发设置里重新复制 AppID 和 AppSecret。"
address_not_listed:
  en: "QQ does not accept calls from this machine. Add its public IP address to the bot's IP allow-list at q.qq.com, and start again."
  zh: "QQ 不接受来自这台机器的调用。请在 q.qq.com 把它的公网 IP 加入机器人的 IP 白名单，然后重新启动。"
needs_intent:
  en: "QQ does not let this bot receive group and private messages. Turn those on for it at q.qq.com, and start again."
  zh: "QQ 不允许这个机器人接收群聊和单聊消息。请在 q.qq.com 为它开通后重新启动。"
sandbox_only:
  en: "QQ lets this bot connect to the sandbox only. Publish it at q.qq.com, or set official_qq.api_base to the sandbox's address."
  zh: "QQ 只允许这个机器人连接沙箱。请在 q.qq.com 发布上线，或把 official_qq.api_base 设为沙箱地址。"
banned:
  en: "QQ has banned this bot. Appeal at q.qq.com, and then start again."
  zh: "这个机器人已被 QQ 封禁。请在 q.qq.com 申请解封后重新启动。"
unreachable:
  en: "QQ's API did not answer as it should ({reason}). Check the network, official_qq.api_base and official_qq.auth_url."
  zh: "QQ 的接口没有正常响应（{reason}）。请检查网络、official_qq.api_base 和 official_qq.auth_url。"
more:
  en: "(QQ allows no more replies to this message. Parts left: {count}. They follow the next message to the bot.)"
  zh: "（QQ 不允许再回复这条消息。还有 {count} 段，会在机器人收到下一条消息后发出。）"
kept:
  en: "The answer is private. Send the bot any private message within the hour, and it follows there, if QQ allows."
  zh: "结果只能私聊发送。请在一小时内私聊机器人任意一条消息，QQ 允许的话，结果会随后发给你。"
left_out:
  en: "This answer is private, and was left out. Write to the bot privately and ask here again: QQ may then let it be sent to you."
  zh: "这条结果只能私聊发送，已略去。请先私聊机器人发一条消息，再回这里重试：那时 QQ 可能允许私聊发给你。"
role_unknown:
  en: "QQ did not say whether you are an admin. If you are, @ the bot with: {command}"
  zh: "QQ 没有告知你是否为管理员。如果是，请 @机器人 并输入：{command}"
