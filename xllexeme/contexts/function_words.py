"""The closed word classes of English and Kannada. The lists are model-made. Negations count as content."""

_ENGLISH_PRONOUNS = """
i me my mine myself you your yours yourself yourselves he him his himself she her hers herself it its itself
we us our ours ourselves they them their theirs themselves who whom whose i'm i've i'd i'll you're you've
you'd you'll he's he'd he'll she's she'd she'll it's we're we've we'd we'll they're they've they'd they'll
"""
_ENGLISH_OTHERS = """
a an the this that these those some any each every such which what there here when where why how
am is are was were be been being do does did have has had having will would shall should can could may might
must and or but so yet if as than then because while although though whether also very just too
of in on at by for from to with about into onto upon over under through during between among within per via
up out off that's there's
"""
_KANNADA_PRONOUNS = """
ನಾನು ನನ್ನ ನನಗೆ ನನ್ನನ್ನು ನಾವು ನಮ್ಮ ನಮಗೆ ನಮ್ಮನ್ನು ನೀನು ನಿನ್ನ ನಿನಗೆ ನಿನ್ನನ್ನು
ನೀವು ನಿಮ್ಮ ನಿಮಗೆ ನಿಮ್ಮನ್ನು ಅವನು ಅವನ ಅವನಿಗೆ ಅವನನ್ನು ಅವಳು ಅವಳ ಅವಳಿಗೆ ಅವಳನ್ನು
ಅವರು ಅವರ ಅವರಿಗೆ ಅವರನ್ನು ಇವನು ಇವಳು ಇವರು ಇವರ ಆತ ಆತನ ಆಕೆ ಆಕೆಯ
ಅದು ಅದರ ಅದಕ್ಕೆ ಅದನ್ನು ಇದು ಇದರ ಇದಕ್ಕೆ ಇದನ್ನು ಅವು ಅವುಗಳ ಅವುಗಳನ್ನು ಇವು ಇವುಗಳ
ತಾನು ತನ್ನ ತನಗೆ ತಾವು ತಮ್ಮ ತಮಗೆ ಯಾರು
"""
_KANNADA_OTHERS = """
ಈ ಆ ಒಂದು ಕೆಲವು ಪ್ರತಿ ಯಾವ ಯಾವುದೇ ಏನು ಏಕೆ ಹೇಗೆ ಎಲ್ಲಿ ಅಲ್ಲಿ ಇಲ್ಲಿ ಆಗ
ಮತ್ತು ಹಾಗೂ ಅಥವಾ ಆದರೆ ಆದರೂ ಆದ್ದರಿಂದ ಏಕೆಂದರೆ ಹಾಗಾಗಿ ಹಾಗೆ ಹೀಗೆ ಕೂಡ ಸಹ ತುಂಬಾ
ಎಂದು ಎಂಬ ಎಂಬುದು ಎಂದರೆ ಅಂತ ಬಗ್ಗೆ ಕುರಿತು ಮೇಲೆ ಮೂಲಕ ಜೊತೆ ಜೊತೆಗೆ ನಡುವೆ ಒಳಗೆ
ಇದೆ ಇವೆ ಇತ್ತು ಇದ್ದರು ಇದ್ದಾರೆ ಇರುವ ಆಗಿ ಆಗಿದೆ ಆಗಿತ್ತು ಆಗಿರುವ ಅನ್ನು ರಲ್ಲಿ ರಂದು
"""

PRONOUNS = frozenset((_ENGLISH_PRONOUNS + _KANNADA_PRONOUNS).split())
FUNCTION_WORDS = PRONOUNS | frozenset((_ENGLISH_OTHERS + _KANNADA_OTHERS).split())
