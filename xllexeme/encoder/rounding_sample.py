"""The text on which a model's int8 weights are fitted and checked. Stores depend on it: see rounding.py."""

from typing import NamedTuple

import numpy as np

from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.windows import Windows

_WINDOW_TOKENS = 32
_CHECKED_EVERY = 6
_SENTENCES = """
The committee, having considered the petition of the millers, resolved that the duty on grain be lowered.
"I shall not go," she said quietly, and set the candle down upon the stair.
We measured the uptake of glucose in 48 cultures (p < 0.01), and found no effect of temperature.
Heavy rain closed two bridges on Tuesday, and the minister promised an inquiry before March 1987.
Whereas the said tenant hath failed to pay his rent, the landlord may enter and take possession.
lol my phone died again, can u send me the link? thanks!!
The bank raised its rate by half a point, while shares in mining companies fell sharply.
All nations must work together for peace, security and the rights of every human being.
He struck the ball over the wall, and the crowd rose to its feet.
Der alte Müller ging am Abend über die Brücke, obwohl ihn niemand im Dorfe erwartete.
Die Regierung hat gestern einen Entwurf zur Änderung des Wahlgesetzes vorgelegt.
Le conseil municipal décida de reconstruire l'école qui avait brûlé pendant l'hiver.
Los pescadores volvieron al puerto antes de que empezara la tormenta.
Quella mattina il treno partì con due ore di ritardo, e nessuno seppe dire perché.
Fiskerne måtte ligge i havn hele uken, for vinden sto rett inn fra havet.
Hallitus päätti eilen, että uusi rata rakennetaan kymmenessä vuodessa.
Wczoraj wieczorem mieszkańcy miasta zebrali się na rynku, aby wysłuchać burmistrza.
Çocuklar okuldan dönerken yağmur yağmaya başladı.
Milites ad flumen venerunt, sed pontem ab hostibus deletum invenerunt.
Вечером рабочие собрались у ворот завода и долго ждали директора.
Учёные выяснили, что уровень воды в озере за двадцать лет снизился на метр.
Οι κάτοικοι του νησιού περίμεναν το πλοίο όλη τη νύχτα.
وصل الوفد إلى العاصمة صباح أمس لبدء المحادثات حول المياه.
किसानों ने इस साल कम बारिश के कारण देर से बुवाई की।
昨天晚上，市政府宣布新的图书馆将在明年春天开放。
駅の前に小さな本屋があり、学生たちが毎日集まっていた。
어제 저녁 마을 사람들은 강가에 모여 회의를 열었다.
The cell divides once its genome has been copied, a process that takes about eight hours.
Thou knowest not, my lord, what sorrow lieth in this house; therefore speak softly.
In 1848 the price of a ticket from London to York was 15s. 6d., or less than a week's wages.
"""


class Sample(NamedTuple):
    """A sample has a matrix of windows to fit on, and other windows to check on."""

    fitting: np.ndarray
    checking: np.ndarray

    @classmethod
    def of(cls, pieces: Pieces) -> "Sample":
        """Return the text in a model's pieces, cut into equal windows."""
        ids = np.concatenate(pieces.ids(_SENTENCES.strip().splitlines()))
        room = min(_WINDOW_TOKENS, pieces.room)
        rows = ids[: len(ids) - len(ids) % room].reshape(-1, room)
        windows = np.array([[*pieces.opening, *row, *pieces.closing] for row in rows], np.int64)
        is_checked = np.arange(len(windows)) % _CHECKED_EVERY == 0
        return cls(windows[~is_checked], windows[is_checked])

    def checked_tokens(self) -> Windows:
        """Return the windows to check on, with a pool for each token."""
        count, length = self.checking.shape
        owners, places = np.divmod(np.arange(count * length), length)
        return Windows(self.checking.ravel(), np.full(count, length), owners, places, places + 1)
