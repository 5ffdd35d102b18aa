"""Writes orders.conll, the small made-up corpus that the README trains on."""

import random
from pathlib import Path

FILLERS = {
    "QUANTITY": "two|three|four|six|ten|twelve|twenty|5|8|12|40|250|a dozen|half a dozen|3 boxes|5 kg|2.5 kg",
    "PRODUCT": "lemons|green apples|candles|paper cups|oak planks|bolts|printer cartridges|tea towels|notebooks|mugs|"
    "bicycle pumps|garden chairs|light bulbs|batteries|wool blankets|screws|coffee beans|envelopes|desk lamps|ropes|"
    "onions|copper pipes|umbrellas|paint brushes|carrots|ladders|glass jars|pencils|pillows|roof tiles",
    "CITY": "Lagos|Lima|Oslo|Hanoi|Nairobi|Porto|Kyoto|Perth|Cape Town|Buenos Aires|New Delhi|San Diego|Kuala Lumpur|"
    "Dublin|Accra|Quito|Graz|Izmir|Busan|Tunis|Leeds|Addis Ababa|La Paz|Riga|Cebu|Turin|Dhaka|Calgary",
    "DATE": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|next week|next Monday|next Friday|3 March|14 June|"
    "21 October|May 5|January 12|the weekend|2027-04-09",
}
TEMPLATES = [
    "Please send QUANTITY PRODUCT to CITY by DATE .",
    "Send QUANTITY PRODUCT to CITY .",
    "We need QUANTITY PRODUCT in CITY before DATE .",
    "Can you ship PRODUCT to our CITY office ?",
    "The PRODUCT did n't reach CITY until DATE .",
    "Our shop in CITY has run out of PRODUCT .",
    "By DATE , deliver QUANTITY PRODUCT and QUANTITY PRODUCT .",
    "Cancel the PRODUCT for CITY , please .",
    "CITY wants QUANTITY PRODUCT by DATE .",
    "How much are QUANTITY PRODUCT ?",
    "I 'll collect the PRODUCT in CITY .",
    "Move the delivery from CITY to CITY .",
    "Thanks , the invoice looks right .",
    "Is there a discount on PRODUCT until DATE ?",
]


def sentence(choose: random.Random) -> str:
    rows = []
    for part in choose.choice(TEMPLATES).split():
        words = choose.choice(FILLERS[part].split("|")).split() if part in FILLERS else [part]
        rows += [f"{w}\t{'BI'[i > 0]}-{part}" if part in FILLERS else f"{w}\tO" for i, w in enumerate(words)]
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    choose = random.Random(0)
    Path(__file__).with_name("orders.conll").write_text("\n".join(sentence(choose) for _ in range(200)))
