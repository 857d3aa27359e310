# Work that is done in a process of its own.
worker_died:
  en: "The process doing that ended early, perhaps for want of memory. Try again, or with a smaller file."
  zh: "执行这项任务的进程提前退出了，可能是内存不足。请重试，或换一个小一些的文件。"
