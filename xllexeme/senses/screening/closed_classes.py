"""The articles, pronouns, prepositions and conjunctions of some languages. The lists are model-made."""

from xllexeme.contexts.function_words import FUNCTION_WORDS
from xllexeme.senses.targets import spelling

_CEDILLAS = str.maketrans("şţ", "șț")


def word_set(words: str) -> frozenset[str]:
    """Return the words of a list that is written with spaces."""
    return frozenset(words.split())


def plain(form: str) -> str:
    """Return a form as the lists spell it. Romanian is typed with cedillas as often as with commas."""
    return spelling(form).translate(_CEDILLAS)


_LISTS = {
    "en": """a an the this that these those some any each every either neither another no both all such which
        what whichever whatever whoever who whom whose i me my mine myself you your yours yourself yourselves
        he him his himself she her hers herself it its itself we us our ours ourselves they them their theirs
        themselves thou thee thy thine ye someone somebody something anyone anybody anything everyone
        everybody everything nobody nothing none there when where why how and or but nor so if as than because
        while although though unless until till whether whereas since of in on at by for from to with without
        about into onto upon unto over under through during between among amongst within per via against
        toward towards despite above below across along around behind before after beyond beside up down out
        off like am is are was were be been being do does did have has had having hath doth will would shall
        should can cannot could may might must ought 's 're 'm 've 'll 'd""",
    "fr": """le la les l un une des du de d au aux ce cet cette ces c mon ma mes ton ta tes son sa ses notre
        nos votre vos leur leurs je j tu il elle on nous vous ils elles me m te t se s moi toi lui eux soi y
        en qui que qu quoi dont où quel quelle quels quelles lequel laquelle celui celle ceux cela ça ceci
        chaque et ou mais donc or ni car si comme quand lorsque puisque parce ne n pas à dans par pour sur
        sous avec sans chez vers entre contre depuis pendant avant après devant selon parmi rien""",
    "de": """der die das den dem des ein eine einen einem einer eines kein keine keinen keinem keiner ich du
        er sie es wir ihr mich dich sich uns euch mir dir ihm ihn ihnen man mein meine meiner meinem dein
        deine seine seinen seinem seiner seines ihre ihren ihrem ihrer ihres unser unsere euer dieser diese
        dieses diesen diesem jeder jede jedes wer was wen wem wessen welche welcher welches dessen deren wo
        wie und oder aber denn sondern dass daß weil wenn als ob obwohl während in im ins an am ans auf aus
        bei beim mit nach von vom zu zum zur für durch gegen ohne um über unter vor hinter neben zwischen
        seit bis wegen so nichts etwas alle kann kannst können konnte konnten könnte muss muß müssen musste
        soll sollen sollte will wollen wollte darf dürfen würde würden""",
    "es": """el la los las lo un una unos unas al del yo tú él ella ello nosotros vosotros ellos ellas usted
        ustedes me te se nos os le les mí ti mi mis tu tus su sus nuestro nuestra este esta esto estos estas
        ese esa eso esos esas aquel aquella cada que qué quien quién quienes cual cuál cuyo donde dónde cuando
        cuándo como cómo y e o u ni pero sino porque aunque si pues a ante bajo con contra de desde durante
        en entre hacia hasta para por según sin sobre tras""",
    "ro": """un o unui unei niște cel cea cei cele al a ai ale lui eu tu el ea noi voi ei ele mă te se ne vă
        îl îi le își lor meu mea său sa acest această acesta aceasta aceste acel care ce cine unde când cum
        și sau dar iar ci că să dacă deși nici ori de la în din pe cu pentru prin spre sub peste fără după
        între până despre către într dintr dintre s l i ar va vor vom însă tot toată toți toate alt alte
        unul una""",
    "it": """il lo la i gli le l un uno una del dello della dei degli delle dell al allo alla ai agli alle all
        dal dalla nel nella nei nelle nell sul sulla io tu lui lei noi voi loro mi ti si ci vi ne mio mia suo
        sua suoi sue questo questa quello quella che chi cui quale dove quando come e ed o ma se perché di a
        ad da in con su per tra fra senza""",
    "pt": """o a os as um uma uns umas do da dos das no na nos nas ao à aos às pelo pela num numa eu tu ele
        ela nós eles elas você me te se lhe meu minha seu sua seus suas este esta isto esse essa isso que quem
        qual onde quando como e ou mas nem porque de em por para com sem sob sobre entre até desde""",
    "ca": """el la els les l un una uns unes al als del dels pel jo tu ell ella nosaltres ells elles em et es
        ens li hi ho seu seva aquest aquesta això que què qui on quan com i o ni però perquè si a amb de d en
        per sense sobre entre fins""",
    "nl": """de het een ik jij je hij zij ze wij we jullie u mij me hem ons hen hun zich mijn jouw onze deze
        dit die dat wie wat welke er en of maar want omdat als dan toen hoewel van in op aan met voor naar bij
        uit door over onder tot om te tegen tussen zonder""",
    "da": """en et den det de jeg du han hun vi mig dig ham hende os dem sig min din sin hans hendes deres
        denne dette disse der som hvem hvad og eller men at hvis fordi når i på til af for med fra om ved
        efter under over mod uden""",
    "nb": """en ei et den det de jeg du han hun vi dere meg deg ham henne oss dem seg min din sin hans hennes
        deres denne dette disse som hvem hva og eller men at å hvis fordi når i på til av for med fra om ved
        etter under over mot uten""",
    "sv": """en ett den det de jag du han hon vi ni mig dig honom henne oss dem sig min din sin hans hennes
        deras denna detta dessa som vem vad och eller men att om när eftersom i på till av för med från vid
        efter under över mot utan""",
    "pl": """ja ty on ona ono my wy oni one się go mu jej jego ich nas ten ta to te tego tym który która które
        kto co i a oraz lub albo ale że bo czy gdy jak w we z ze na do od po za o u przez przy dla bez pod
        nad przed""",
    "fi": """minä sinä hän me te he se ne tämä tuo nämä sen hänen joka jotka mikä kuka ja tai mutta että jos
        kun koska kuin vaan sekä kanssa ilman""",
    "id": """saya aku kamu dia ia kami kita mereka ini itu yang siapa apa dan atau tetapi karena jika bahwa di
        ke dari pada untuk dengan oleh dalam""",
}

CLOSED_CLASSES = {language: word_set(words) for language, words in _LISTS.items()}
CLOSED_CLASSES["kn"] = frozenset(word for word in FUNCTION_WORDS if not word.isascii())

# The forms that serve as auxiliaries before a participle or an infinitive.
_AUXILIARIES = {
    "fr": """ai as a avons avez ont avais avait avaient aura auront aurait auraient ait ayant avoir suis es
        est sommes êtes sont étais était étaient sera seront serait soit fut furent été étant être""",
    "de": """bin bist ist sind seid war waren sei wäre sein habe hast hat haben habt hatte hatten hätte werde
        wird werden wurde wurden worden""",
    "es": """he has ha hemos han había habían habrá habría haya hubo haber habiendo es son era eran fue fueron
        será ser sido está están estaba estoy""",
    "ro": "am are au ați este e sunt era erau fi fost",
    "it": "ho hai ha abbiamo hanno aveva è sono era erano fu",
    "pt": "tem têm tinha é são foi foram era",
    "nl": "heb heeft hebben had is zijn was waren wordt worden werd",
}
AUXILIARIES = {language: word_set(words) for language, words in _AUXILIARIES.items()}
