# What players are told while the bot is in trouble.
held:
  en: "The story cannot be saved just now. Messages are being held, and play goes on by itself once it can. If this lasts, the operator should check the database and the disk."
  zh: "故事暂时无法保存。消息已暂存，恢复后会自动继续。如果一直如此，请机器人主人检查数据库和磁盘。"
given_up:
  en: "The story still cannot be saved, so the messages that were held are lost. The operator should check the database and the disk."
  zh: "故事仍然无法保存，暂存的消息已丢失。请机器人主人检查数据库和磁盘。"
flooded:
  en: "The bot is busy: too many messages are waiting here, and new ones are passed over until it has caught up."
  zh: "机器人正忙：这里排队的消息太多，处理完之前，新消息会被略过。"
model_busy:
  en: "{name} is busy: too many are waiting for the model. Your message is kept: call again in a moment."
  zh: "{name}正忙：等待模型的请求太多。你的消息已保留，请稍后再叫一次。"
worker_died:
  en: "The process doing that ended early, perhaps for want of memory. Try again; if it keeps failing, the operator should check the log."
  zh: "执行这项任务的进程提前退出了，可能是内存不足。请重试；如果一直失败，请机器人主人查看日志。"
already_running:
  en: "Another talekeep run has this home and these platforms. Unfinished turns are left to it until it stops."
  zh: "另一个 talekeep run 正在使用这个目录和这些平台。在它停止之前，未完成的回合都交给它处理。"
too_many_commands:
  en: "Too many commands are still being worked on. Try again when they have been answered."
  zh: "还有太多指令在处理中。请等它们完成后再试。"
