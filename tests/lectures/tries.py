"""What each "Predict, then try" asks a reader to do, and what the explorer must then say.

For each lecture, its explorers in order; for each of those, its questions; and for each question,
its steps. A step presses a button or sets controls, by name and as their values read. Nothing is
put back between questions, as a reader would not do so either.
"""

import re
from dataclasses import dataclass


@dataclass
class Step:
    says: str | re.Pattern
    settings: dict
    button: str = ""


def move(says, **settings):
    return Step(says, settings)


def press(button, says):
    return Step(says, {}, button)


TRIES = {
    "01_knn": [
        [
            [
                move("K = 9 the vote is 9 for Chinstrap", distance="Manhattan"),
                move("9 for Chinstrap", distance="Chebyshev"),
            ],
            [move("3 for Adelie, 6 for Chinstrap", distance="Euclidean", scale="off")],
            [
                move(
                    "2 for Adelie, 1 for Chinstrap, 2 for Gentoo",
                    scale="on",
                    x="44",
                    y="4100",
                    k="5",
                )
            ],
        ],
        [
            [move("1.000 on the 222 training rows", k="1")],
            [move("0.441 on the 111 test rows", k="222")],
            [move("0.766 on the 111", k="15", scale="off")],
            [move("0.766 on the 111", distance="Manhattan"), move("0.901 on the 111", scale="on")],
        ],
    ],
    "02_cross_validation": [
        [
            [move("Round 3 has no Chinstrap", folds="3")],
            [
                move("lack a class: 2 of 7", shuffle="on", folds="7"),
                move("lack a class: 0 of 7", stratify="on"),
            ],
            [move("leave-one-out", folds="42")],
        ],
        [
            [move("training accuracy is 1.000", k="1")],
            [move("accuracy 0.964", k="5"), move("run from 0.933 to 1.000", k="21")],
            [move("run from 0.727 to 1.000", folds="20")],
        ],
        [
            [move("accuracy is 0.84; selected inside each round, 0.51", features="5000")],
            [move("is 0.52; selected inside each round, 0.52", features="50", keep="50")],
        ],
    ],
    "03_confusion_matrices": [
        [
            [move("49 / 50 = 0.980", tn="0"), move("49 / 50 = 0.980", tn="100")],
            [
                press("Always positive", "50 / 50 = 1.000"),
                move("0 / 0, which is undefined", measure="NPV"),
                move("= 0.667", measure="F1"),
            ],
            [move("= 0.995", tp="99", fp="1"), move("0 / 1 = 0.000", measure="specificity")],
        ],
        [
            [move("precision is 4.7%", prevalence="1%")],
            [
                move("precision is 4.8%", recall="100%"),
                move("precision is 49.7%", recall="98%", specificity="99%"),
            ],
            [move("NPV is 28.8%", specificity="80%", prevalence="99%")],
        ],
    ],
    "04_roc_auc": [
        [
            [
                move("FP 2, FN 0, TP 4", threshold="0.3"),
                move("FP 0, FN 2, TP 2", classifier="C2", threshold="0.7"),
            ],
            [
                move("FP 0, FN 4, TP 0", threshold="1"),
                move("FP 4, FN 0, TP 4", threshold="0"),
                move("FP 0, FN 1, TP 3", threshold="0.6"),
            ],
            [move("FP 0, FN 0", threshold="0.51"), move("FP 0, FN 0", threshold="0.55")],
        ],
        [
            [
                move("= 0.500", separation="0.0"),
                move("= 0.750", separation="1.0"),
                move("= 0.250", separation="-1.0"),
            ],
            [move("= 1.000", separation="3.6"), move("= 1.000", separation="4.0")],
            [move("ties 120", rounding="total")],
        ],
        [
            [
                move("false positive rate 0.143", threshold="0.5"),
                move("false positive rate 0.270", threshold="0.28"),
            ],
            [
                move("precision 0.862", threshold="0.8"),
                move("precision 0.905", threshold="0.91"),
                move("precision 0.900", threshold="0.92"),
            ],
            [move("rate 0.143, precision 0.047", threshold="0.5", copies="50")],
        ],
    ],
    "05_log_loss": [
        [
            [move("AUC is 0.874 and log-loss is 0.9082", sharpness="5")],
            [move("log-loss is 0.5332", sharpness="0.3")],
            [move("log-loss is 0.4242", sharpness="1")],
            [move("log-loss is 0.0571", classifier="C1", sharpness="5")],
        ],
    ],
    "06_multiclass": [
        [
            [move("no classifier fires on 0.0%", n_classes="2")],
            [move("their own one-versus-all classifier: E", n_classes="5")],
            [move("settled: 0.992", settle="on")],
            [move("43.4% of the picture, and several fire on 31.5%", settle="off", n_classes="8")],
        ],
    ],
    "07_macro_micro": [
        [
            [move("macro 0.8667, weighted 0.8743", recall="1.00")],
            [move("macro 0.7333, weighted 0.3776", recall="0.20", size="1000")],
            [move("macro 0.7333, weighted 0.7250", size="100")],
            [move("weighted 0.8006, micro 0.3776", size="1000", metric="precision")],
        ],
        [
            [move("FP 37, FN 11", positive="1")],
            [move("precision 0.542", positive="3")],
            [move("precision is 0/0", positive="9")],
        ],
    ],
    "08_clustering": [
        [
            [move("Accuracy is 0.167, the Rand index 0.667", rename="swap the first two")],
            [
                press("Start", "Accuracy is 0.833, the Rand index 0.667"),
                move("(ARI) 1.000", p3="1"),
            ],
            [
                press("All in one", "0.400 and the adjusted Rand index (ARI) 0.000"),
                press("Each alone", "0.600 and the adjusted Rand index (ARI) 0.000"),
            ],
            [move("(ARI) -0.364", p1="1", p2="2", p3="3", p4="1", p5="2", p6="3")],
        ],
        [
            [move("adjusted Rand 0.499", k="10", show_truth="on")],
            [
                move("Rand 0.870, adjusted Rand 0.590", show_truth="off", k="8"),
                move("Rand 0.860, adjusted Rand 0.449", k="20"),
            ],
            [move("adjusted Rand with 8 clusters, silhouette with 7", k="8")],
        ],
    ],
    "09_costs_fairness": [
        [
            [move("= 113", threshold="0.83"), move("= 121. Accuracy is 0.513", threshold="0.88")],
            [move("below the chart. Accuracy is 0.513", loss="20")],
            [move("1 / 2 = 0.500", loss="1")],
        ],
        [
            [move("precision 0.920", first="0.88"), move("precision 0.796", first="0.83")],
            [press("Most profit", "The profit is 137")],
            [
                press("Demographic parity", "The profit is 94"),
                press("Equal opportunity", "The profit is 97"),
            ],
            [move("The profit is −800", first="0", second="0")],
        ],
    ],
    "10_significance": [
        [
            [
                move("excludes 0 in 8", size="100"),
                move("excludes 0 in 35", size="700"),
                move("excludes 0 in 35", size="1,000"),
            ],
            [
                move("width of 0.130", size="100"),
                move("width of 0.070", size="400"),
                move("width of 0.035", size="1,600"),
            ],
            # "Far fewer" than 35, as the lecture says. The count depends on the libraries.
            [move(re.compile(r"excludes 0 in (1[89]|2[0-2])\."), size="700", paired="off")],
            [
                move("excludes 0 in 1.", paired="on", equal="on"),
                move("excludes 0 in 2.", size="10,000"),
            ],
        ],
    ],
    "11_misleading_tests": [
        [
            [move("0.75. The truth is 0.77", days="0")],
            [move("0.79. The truth is 0.75", days="1")],
            [move("0.76. The truth is 0.77", days="30", drop="on")],
        ],
        [
            [move("0.79. The truth is 0.62", waves="2")],
            [move("0.59. The truth is 0.62", split="in time order")],
            [move("0.67. The truth is 0.66", split="shuffled", waves="1")],
        ],
        [
            [
                move("0.75. The truth is 0.75", copies="1"),
                move("0.88. The truth is 0.73", copies="15"),
            ],
            [move("a copy of 0 of them", when="inside each round")],
        ],
        [
            [move("≈ 0.575", share="70%")],
            [move("≈ 0.704", share="0%"), move("≈ 0.520", share="100%")],
        ],
    ],
    "12_regression": [
        [
            [move("RMSE is 34.85 for A and 36.25", error="600")],
            [move("MAE is 24.17 for A and 24.26", error="3,000")],
            [move("RMSE is 34.87 for A and 35.45", rows="4,000", error="1,100")],
        ],
        [
            [move("47% of the predictions", added="-5")],
            [move("25% of the predictions", q="0.25", added="-20")],
            [move("91% of the predictions", q="0.9", added="35")],
        ],
        [
            [move("90% of the test rows", margin="50")],
            [move("lowest predictions, and 75%", margin="50")],
            [move("76% of the test rows", rise="20%")],
        ],
    ],
    "13_language_models": [
        [
            [
                move("judged rate is 0.33 to 0.39", truth="10%"),
                move("judged rate is 0.82 to 0.87", truth="90%"),
            ],
            [
                move("corrected 0.26 to 0.67", truth="50%", checked="50"),
                move("corrected 0.43 to 0.56", checked="1,000"),
            ],
            [move("corrected 0.00 to 0.74", checked="200", judge="SmolLM2")],
        ],
        [
            [
                move("wins 88%", order="better word second"),
                move("wins 67%", order="both, averaged"),
            ],
            [
                move("wins 94%", judge="SmolLM2", order="better word second"),
                move("wins 48%", order="both, averaged"),
            ],
            [move("winner in 20%", judge="flan-t5-base"), move("winner in 5%", gap="3")],
        ],
        [
            [move("79% have an interval", size="6")],
            [move("81% have an interval", words="4,800")],
            [move("95% have an interval", words="1,200", clustered="on")],
        ],
    ],
}
