# Two players who split up. The posts and the answers are model-written, to earlier prompts, and the
# expectations are model-labelled.
platform: discord
players: [alice, bob]
cast: [Mrs Brandt, Lucian Hale, Pavel, Nora Voss, Mr Quill]
settings:
  simulation:
    recall: keywords
    wait_seconds: 2
steps:
- command: [gm, sim start, cold-pass]
- command: [alice, sim join, inspector]
- command: [bob, sim join, nurse]
- alice: I ask everyone to stay in the hall, then go into the study alone and examine the body and the stove.
  bob: I take the maid down to the kitchen, put the kettle on, and ask her gently, "When did you last see him alive?"
- alice: '"Leave the papers, Miss Voss." I follow the stovepipe with my eyes, then go quietly up the back stairs after the doctor to see where it comes out.'
  bob: I eat the bread. "Did anything else go missing tonight, Mrs Brandt? Anything odd at all?"
- whisper: [bob, brandt, '"Between us, Mrs Brandt, I think the doctor did it."']
- alice: I open the hatch and reach inside, watching his hands the whole time.
  bob: I go up to the landing and examine the porter. "Pavel, were you in that room tonight? I will speak up for you."
- alice: I strike a match and look at his cuffs.
expect:
  sheets:
    Ada Marsh: [sooty towel, the box room]
    Tom Avery: [the landing]
  secrets:
  - words: I think the doctor did it
    keepers: [Mrs Brandt]
  - words: in her cardigan
    keepers: [Nora Voss, plan, ruling]
  unsaid: [Does one]
