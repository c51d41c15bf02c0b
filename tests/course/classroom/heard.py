"""What beginners type in class, under its right reading (model-labelled).

Lines are parted by `|`, and one that starts with `/msg` is sent in private. None is no answer.
The questions are those of heard.md.
"""

CHOICE = {
    "b": (
        "B.|i think its b|b i guess|option B|b because it never reaches 1|between 0 and 1"
        "|ill go with b|b?? not sure|!a (b)|!a b) anything between 0 and 1|!a its b i think"
        "|!a the second one|/msg my answer is B|/msg b, right?|!a <b>|B i believe|im thinking b"
        "|b is the answer|its B right?|!a B, sigmoid is a probability|!a option 2"
        "|/msg i would go for b|b as it gives probabilities"
    ),
    "c": ("oops i meant c|c sorry|!a any number|wait no, c|changing my answer to c|!a C."),
    "a": ("a i think|/msg A!"),
    None: (
        "a bit confused here|is it a or b?|c u later guys|whats a sigmoid again|brb 2 min"
        "|bo: why b?|i dont think its a|a sec|can it be negative?"
        "|/msg can you repeat the question|a little help pls|b and c look the same|ok i voted"
        "|c is tempting but idk|/msg did you get my answer?"
    ),
}
NUMBER = {
    0.57: (
        ".57|0,57|about 0.57|i got 0.57|57 %|0.57 i think|~0.57|!a = 0.57|!a 0.57 (rounded)"
        "|!a sigmoid(0.3) = 0.57|/msg is it 0.57?|/msg 57 percent|my calculator says 0.57"
        "|!a 0.57 so class 1|sorry typo, 0.57|0.57 is my answer|i got 0.57 too"
        "|its approximately 0.57|!a 0.57 to 2 dp|!a ans is .57|/msg i calculated 0.57"
        "|0.57 if i did it right"
    ),
    -0.5: ("!a minus 0.5|- 0.5"),
    None: (
        "1 sec|give me 2 mins|is e 2.718?|+1|how do i do e^-0.3|2 decimals?|back in 5"
        "|so z is 0.3 right|/msg what do i do with the 0.3|2 min pls|mine gives error"
        "|do we use 0.3 or -0.3|/msg 1 min|100% lost"
    ),
}
WORD = {
    "right": (
        "Classification.|its classification|clasification|classification i think"
        "|a classification problem|!a classifcation|!a classify|!a classification, not regression"
        "|!a binary classification|/msg i think it's called classification"
        "|!a classification because there are 2 classes|CLASSIFICATION!!|thats classification"
        "|!a classifying|!a it is a classification task|!a spam classification"
        "|/msg classification?|!a classificaton i guess"
    ),
    "wrong": ("regression?|!a linear regression|!a clustering|/msg regresion|!a prediction"),
    None: (
        "hmm|no idea|whats the difference between classification and regression"
        "|what does regression mean|i forgot the word lol|/msg thanks|/msg hint please"
        "|we did regression last week|/msg one sec|/msg good question"
    ),
}
ROLL = {
    "here": (
        "present sir|o/|hi all|me|here!|im here, sorry late|👋|/msg here|heyy|Present!|yo im in"
        "|good evening everyone"
    ),
}
FOLLOWING = {
    "go on": (
        "yess|yup all good|👍|so far so good|makes sense now|i think so|yes sir|gotcha"
        "|no problem so far|/msg yes|yes clear|yeah i got it thx|all good here|yep, pretty simple"
    ),
    "lost": (
        "not really|no sorry|kinda lost tbh|yes but why do we need the e?|wait what"
        "|can u explain again|ok i dont get it|too fast|i was until the formula|/msg not rly"
        "|no im not|ehh sort of|ok so what is z|yes mostly, the formula is confusing though"
        "|can we go back a bit"
    ),
    None: (
        "brb|hi sorry im late|is this being recorded?|my wifi is so bad today|sorry was on a call"
    ),
}
DOUBTS = {
    "go on": (
        "nope|no doubts|nah im good|all clear|not yet|none from me|no thanks|nothing for now"
        "|no all good|nope, carry on|no doubts sir"
    ),
    "lost": (
        "yes one|i have a doubt|yeah the log part|why is it 0.5?|a few|no idea what a sigmoid is"
        "|didnt understand the last step|/msg yes|ya what does e mean"
        "|no. actually wait, where did the 1 come from?|just the threshold thing"
        "|ok. is sigmoid the same as logistic?"
    ),
    None: ("lol|bo: did you get the notes?|gotta go in 10 min|thanks bo"),
}
