"""What beginners type in class, under its right reading (model-labelled).

Lines are parted by `|`, and one that starts with `/msg` is sent in private. None is no answer.
The questions are those of heard.md.
"""

CHOICE = {
    "b": "B.|i think its b|b i guess|option B|b because it never reaches 1|between 0 and 1"
    "|ill go with b|b?? not sure|!a (b)|!a b) anything between 0 and 1|!a its b i think"
    "|!a the second one|/msg my answer is B|/msg b, right?|!a <b>",
    "c": "oops i meant c|c sorry|!a any number|wait no, c",
    "a": "a i think|/msg A!",
    None: "a bit confused here|is it a or b?|c u later guys|whats a sigmoid again|brb 2 min"
    "|bo: why b?|i dont think its a|a sec|can it be negative?|/msg can you repeat the question",
}
NUMBER = {
    0.57: ".57|0,57|about 0.57|i got 0.57|57 %|0.57 i think|~0.57|!a = 0.57|!a 0.57 (rounded)"
    "|!a sigmoid(0.3) = 0.57|/msg is it 0.57?|/msg 57 percent|my calculator says 0.57"
    "|!a 0.57 so class 1|sorry typo, 0.57",
    -0.5: "!a minus 0.5|- 0.5",
    None: "1 sec|give me 2 mins|is e 2.718?|+1|how do i do e^-0.3|2 decimals?|back in 5"
    "|so z is 0.3 right|/msg what do i do with the 0.3",
}
WORD = {
    "right": "Classification.|its classification|clasification|classification i think"
    "|a classification problem|!a classifcation|!a classify|!a classification, not regression"
    "|!a binary classification|/msg i think it's called classification"
    "|!a classification because there are 2 classes",
    "wrong": "regression?|!a linear regression|!a clustering|/msg regresion",
    None: "hmm|no idea|whats the difference between classification and regression"
    "|what does regression mean|i forgot the word lol|/msg thanks|/msg hint please",
}
ROLL = {"here": "present sir|o/|hi all|me|here!|im here, sorry late|👋|/msg here"}
FOLLOWING = {
    "go on": "yess|yup all good|👍|so far so good|makes sense now|i think so|yes sir|gotcha"
    "|no problem so far|/msg yes",
    "lost": "not really|no sorry|kinda lost tbh|yes but why do we need the e?|wait what"
    "|can u explain again|ok i dont get it|too fast|i was until the formula|/msg not rly",
    None: "brb|hi sorry im late|is this being recorded?|my wifi is so bad today",
}
DOUBTS = {
    "go on": "nope|no doubts|nah im good|all clear|not yet|none from me|no thanks|nothing for now",
    "lost": "yes one|i have a doubt|yeah the log part|why is it 0.5?|a few"
    "|no idea what a sigmoid is|didnt understand the last step|/msg yes",
    None: "lol|bo: did you get the notes?|gotta go in 10 min",
}
