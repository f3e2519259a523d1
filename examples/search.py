# A script that knows nothing of Tripwire or of payments.
#   npm run tripwire -- run -- python3 examples/search.py
import json
from urllib.request import urlopen

with urlopen("https://search.demo.example/search?q=tides") as answer:
    for result in json.load(answer)["results"]:
        print(result["title"])
