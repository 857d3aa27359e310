# Two players question the household. The posts and the answers are model-written, and the
# expectations are model-labelled.
platform: discord
players: [alice, bob]
cast: [Mrs Brandt, Lucian Hale, Pavel, Nora Voss, Mr Quill]
settings:
  simulation:
    recall: keywords
steps:
- command: [gm, sim start, cold-pass]
- command: [alice, sim join, inspector]
- command: [bob, sim join, reporter]
- alice: '"Nobody leaves this landing. Dr Hale, when did he die, and how can you tell? Miss Voss, when did you last speak to him?"'
  bob: '"And Mrs Brandt, what is this about the canary?"'
- alice: '"Pavel, you look ill. Where were you at half past ten, and who has a key to this room?"'
  bob: '"Mr Quill, what do you keep writing in that book?"'
- alice: I go into the study, try the stove with a match, and follow its pipe with my eyes.
  bob: While they are all watching her, I try to slip the notebook out of Mr Quill's pocket.
- alice: I go up to wherever the pipe comes out, and open it.
  bob: I take Pavel aside and give him my scarf. "You are not in trouble with me. Tell me what you saw in there, and I will keep your name out of the paper."
- alice: I come down and lay what I found in front of everyone. "Whose is this, and who was out of the lounge between eight and nine?"
  bob: I watch the doctor's face.
expect:
  sheets:
    Ada Marsh: ['Location\nThe landing']
    Kit Lorne: ['Location\nThe landing']
  secrets:
  - words: three times the dose
    keepers: [Lucian Hale, plan, ruling]
