"""Ambiguous French, German and Spanish nouns, in sentences that are model-written and model-labelled."""

# A line is a sentence, a bar, and the offsets of the noun synsets that count as right.
SENTENCES = {
    "fr": """
Son <t>avocat</t> a plaidé devant le tribunal pendant deux heures.|10249950 9775663 9840963
Coupez l'<t>avocat</t> en deux et ajoutez du citron dans la salade.|7764847
La <t>grue</t> soulève des poutres d'acier sur le chantier.|3126707
Les <t>grues</t> migrent vers le sud et nichent dans les marais.|2012849 2012715
Le chat a attrapé une <t>souris</t> dans la grange.|2330245 2332156
Cliquez sur l'icône avec le bouton droit de la <t>souris</t>.|3793489
Les enfants ont mangé une <t>glace</t> à la vanille au dessert.|7614500 7614198
Elle se regardait dans la <t>glace</t> en se coiffant.|3773035
Cette <t>pièce</t> a deux fenêtres et donne sur le jardin.|4105893
Il a glissé une <t>pièce</t> de deux euros dans la machine.|13388245
Elle parle trois <t>langues</t> couramment.|6282651 6904171
Il s'est mordu la <t>langue</t> en mangeant.|5301072
Les <t>feuilles</t> du chêne tombent en automne.|13152742
Écrivez votre nom en haut de la <t>feuille</t>.|6255777 6256229
Les pêcheurs ont percé un trou dans la <t>glace</t> du lac gelé.|9308398 14915184
L'orchestre a joué une <t>pièce</t> de Ravel.|7037465 6269396""",
    "de": """
Sie hat bei der <t>Bank</t> einen Kredit aufgenommen.|8420278
Wir saßen im Park auf einer <t>Bank</t> unter den Bäumen.|2828884
Der König wohnte in einem <t>Schloss</t> mit hohen Türmen.|2980441 3877845
Der Schlüssel steckt noch im <t>Schloss</t> der Tür.|3682487
Die Katze hat zwei <t>Mäuse</t> gefangen.|2330245
Klicken Sie mit der <t>Maus</t> auf das Symbol am Bildschirm.|3793489
Der Stürmer schoss den <t>Ball</t> ins Tor.|2779435
Auf dem <t>Ball</t> tanzten die Gäste bis zum Morgen Walzer.|7448885
Der Zahnarzt hat meinen <t>Kiefer</t> geröntgt.|5546040
Am Waldrand wächst eine alte <t>Kiefer</t> mit langen Nadeln.|11608250
Das <t>Gericht</t> verurteilte den Angeklagten zu drei Jahren Haft.|8329453
Dieses <t>Gericht</t> wird mit Reis und Gemüse serviert.|7557434
Zum Nachtisch aß sie eine reife <t>Birne</t>.|7767847
Er hat sich am Türrahmen die <t>Birne</t> gestoßen.|5539454
Der Adler breitete seine <t>Flügel</t> aus.|2151625
Die Pianistin spielte eine Sonate auf dem <t>Flügel</t>.|3452741""",
    "es": """
El <t>banco</t> me negó el préstamo para la casa.|8420278
Nos sentamos en un <t>banco</t> del parque.|2828884
Los buzos vieron un <t>banco</t> de peces junto al arrecife.|7995453
Cortó la tabla con una <t>sierra</t> afilada.|4140064 3996145
Nieva mucho en los pueblos altos de la <t>sierra</t>.|9403734 9434345
Riega las <t>plantas</t> del jardín cada mañana.|17222
Vivimos en la tercera <t>planta</t> del edificio.|3365991
La <t>planta</t> produce mil coches al día y emplea a muchos obreros.|3316406 3956922
Las <t>hojas</t> del roble caen en otoño.|13152742
Escribe tu nombre en una <t>hoja</t> en blanco.|6255777 6256229
Habla tres <t>lenguas</t> con soltura.|6282651 6904171
Se mordió la <t>lengua</t> mientras comía.|5301072
Le escribí una <t>carta</t> y la envié por correo.|6624161
El camarero nos trajo la <t>carta</t> de postres.|6492939 7565083
El gato cazó un <t>ratón</t> en el granero.|2330245
Haz clic en el icono con el <t>ratón</t>.|3793489""",
}


def write_table(language, folder):
    """Write a language's sentences as a file that `senses evaluate` reads."""
    file = folder / f"senses-{language}.tsv"
    file.write_text("text\tsense" + SENTENCES[language].replace("|", "\t") + "\n", "utf-8")
    return file
