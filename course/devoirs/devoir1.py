# %% [markdown]
# # Devoir 1 · Le rendement du blé
#
# **Critères et recherche exhaustive** (leçons 1 à 5). Noté sur 20.
#
# Une coopérative a suivi 80 parcelles de blé. Analyses de sol et relevés météo coûtent cher : l'an prochain, elle ne veut garder que les mesures utiles pour prévoir le rendement. Vos données sont **simulées**.
#
# | Colonne | Signification |
# |:--|:--|
# | `rendement` | la réponse, en quintaux par hectare |
# | `azote` | azote minéral du sol, en kg/ha |
# | `phosphore`, `potassium` | teneurs du sol, en mg/kg |
# | `humus` | matière organique, en % |
# | `pluie` | cumul d'avril à juin, en mm |
# | `reserve` | réserve en eau du sol, en mm |
# | `soleil` | ensoleillement d'avril à juin, en heures |
# | `temperature` | moyenne de juin, en °C |
#
# **Mode d'emploi**
#
# 1. Dans la cellule ci-dessous, remplacez les trois points par votre numéro d'étudiant, entre les guillemets, puis exécutez-la. Elle tire **vos** données : n'y changez rien d'autre, et ne modifiez pas le tableau obtenu.
# 2. À chaque question, remplacez `...` par votre calcul, sur autant de lignes qu'il faut. Laissez la dernière ligne : elle enregistre la réponse, sans dire si elle est juste.
# 3. Donnez les nombres **sans les arrondir**, et les variables dans une liste, vide (`[]`) s'il n'y en a aucune. Tous les modèles ont une constante. Une question vaut tous ses points ou zéro, sauf si elle est rédigée.
# 4. Pour finir, redémarrez le noyau, exécutez toutes les cellules, **enregistrez**, et rendez ce fichier avec ses sorties.

# %%
import numpy as np
import pandas as pd

import varsel_teach as vt

devoir = vt.assignment("devoir1", student="...")


# Le tirage de vos données : inutile de le lire pour répondre.
def draw_plots(seed, n=80):
    draw = np.random.RandomState(seed)  # mêmes tirages dans toutes les versions de numpy
    names = [
        "azote",
        "phosphore",
        "potassium",
        "humus",
        "pluie",
        "reserve",
        "soleil",
        "temperature",
    ]
    shared = draw.normal(size=(n, 3))[:, [0, 0, 0, 0, 1, 1, 2, 2]]
    link = draw.uniform(0.7, 0.95, 8)
    z = link * shared + np.sqrt(1 - link**2) * draw.normal(size=(n, 8))
    x = [60, 70, 180, 2.5, 170, 120, 600, 18] * np.exp(z * ([0.2] * 6 + [0.07] * 2))
    effects = draw.permutation([4, 3, 2, 1.2, 0.8, 0, 0, 0]) * ([1] * 7 + [-1])
    y = 72 + (x - x.mean(axis=0)) / x.std(axis=0) @ effects + draw.normal(0, 5, n)
    table = pd.DataFrame(np.column_stack([y, x]).round(1), columns=["rendement", *names])
    table.attrs["label"] = "Données simulées."
    return table


wheat = devoir.use(draw_plots(devoir.seed))

# %% tags=["illustration"]
wheat.head()

# %% tags=["illustration"]
vt.corrplot(wheat)

# %% [markdown]
# ## Le modèle complet
#
# **Question 1 (1 point).** Le modèle complet explique `rendement` par les huit mesures. Que vaut la statistique de son test de Fisher global ?

# %%
# <solution>
full = vt.lm("rendement ~ .", wheat)
fisher = full.fvalue
# </solution>
devoir.number("1", fisher, points=1)

# %% tags=["solution"]
devoir.mistake("1", full.f_pvalue, "C'est la p-valeur du test, pas sa statistique.")
devoir.mistake(
    "1", full.ess / full.ssr, "Divisez chaque somme de carrés par ses degrés de liberté."
)
devoir.mistake(
    "1", fisher * 72 / 71, "Les degrés de liberté résiduels décomptent aussi la constante."
)

# %% [markdown]
# **Question 2 (1 point).** Dans le modèle complet, quelles variables ont un test de Student significatif au seuil de 5 % ?

# %%
# <solution>
p_values = full.pvalues.drop("Intercept")
significant = list(p_values.index[p_values < 0.05])
# </solution>
devoir.terms("2", significant, points=1)

# %% tags=["solution"]
devoir.mistake(
    "2", p_values > 0.05, "Une variable est significative quand sa p-valeur est sous le seuil."
)
devoir.mistake("2", p_values < 0.10, "Le seuil demandé est 5 %, pas 10 %.")

# %% [markdown]
# **Question 3 (2 points).** Quel est le facteur d'inflation de la variance (VIF) d'`azote` dans le modèle complet ?

# %%
# <solution>
inflation = vt.vif(full)["azote"]
# </solution>
devoir.number("3", inflation, points=2)

# %% tags=["solution"]
correlations = wheat.corr()
devoir.mistake(
    "3",
    1 - 1 / inflation,
    "C'est le R² d'azote sur les autres mesures : il reste à en tirer le VIF.",
)
devoir.mistake(
    "3",
    1 / (1 - full.rsquared),
    "Le R² du VIF est celui d'azote sur les autres mesures, pas celui du rendement.",
)

# %% [markdown]
# ## Noter un modèle
#
# Trois conseillers proposent chacun un modèle.
#
# | Modèle | Variables |
# |:--|:--|
# | A | `azote`, `pluie`, `temperature` |
# | B | `humus`, `soleil` |
# | C | `phosphore`, `potassium`, `reserve` |
#
# **Question 4 (2 points).** Un stagiaire calcule ainsi la log-vraisemblance maximale du modèle A. Son code contient **deux** erreurs. Quelle est la bonne valeur ?
#
# ```python
# model_a = vt.lm("rendement ~ azote + pluie + temperature", wheat)
# variance = model_a.ssr / (80 - 4)
# log_likelihood = -80 / 2 * np.log(2 * np.pi * variance) + 80 / 2
# ```

# %%
# <solution>
model_a = vt.lm("rendement ~ azote + pluie + temperature", wheat)
log_likelihood = -80 / 2 * np.log(2 * np.pi * model_a.ssr / 80) - 80 / 2
# </solution>
devoir.number("4", log_likelihood, points=2)

# %% tags=["solution"]
unbiased = -40 * np.log(2 * np.pi * model_a.ssr / 76)
devoir.mistake(
    "4",
    unbiased - 40,
    "Il reste une erreur : le maximum n'est pas atteint en la variance sans biais.",
)
devoir.mistake("4", log_likelihood + 80, "Il reste une erreur : revoyez le signe du dernier terme.")
devoir.mistake("4", unbiased + 40, "C'est le résultat du stagiaire, avec ses deux erreurs.")

# %% [markdown]
# **Question 5 (2 points).** Quel est le $C_p$ de Mallows du modèle A, parmi les sous-modèles du modèle complet ?

# %%
# <solution>
cp = model_a.ssr / full.mse_resid - 80 + 2 * 4
# </solution>
devoir.number("5", cp, points=2)

# %% tags=["solution"]
devoir.mistake("5", cp - 2, "La pénalité compte aussi la constante.")
devoir.mistake(
    "5", 4, "S² vient du modèle complet. Avec celui du modèle noté, Cp vaut toujours q + 1."
)
devoir.mistake(
    "5",
    model_a.ssr / (full.ssr / 80) - 72,
    "S² est l'estimateur sans biais : il ne divise pas par n.",
)

# %% [markdown]
# **Question 6 (1 point).** Lequel des trois modèles le BIC préfère-t-il ? Répondez `"A"`, `"B"` ou `"C"`.

# %%
# <solution>
scores = {
    "A": vt.bic(model_a),
    "B": vt.bic(vt.lm("rendement ~ humus + soleil", wheat)),
    "C": vt.bic(vt.lm("rendement ~ phosphore + potassium + reserve", wheat)),
}
preferred = min(scores, key=scores.get)
# </solution>
devoir.choice("6", preferred, points=1, options=["A", "B", "C"])

# %% tags=["solution"]
devoir.mistake("6", max(scores, key=scores.get), "Le BIC se minimise.")

# %% [markdown]
# **Question 7 (3 points).** Écrivez `information(y, fitted, q)`, qui renvoie la liste `[AIC, BIC]` d'un modèle linéaire à `q` variables. `y` et `fitted` sont des tableaux numpy : les réponses et les valeurs ajustées. Suivez la convention de `AIC()` et `BIC()` dans R, donc celle de `vt.aic` et `vt.bic`, qui vous permettent de tester votre fonction. Elle sera essayée sur des échantillons de plusieurs tailles.


# %%
def information(y, fitted, q):
    # <solution>
    n = len(y)
    misfit = n * np.log(2 * np.pi * np.mean((y - fitted) ** 2)) + n
    return [misfit + 2 * (q + 2), misfit + np.log(n) * (q + 2)]
    # </solution>


trials = [
    (wheat["rendement"].to_numpy()[:size], np.linspace(68, 76, size), q)
    for size, q in [(80, 3), (25, 1), (50, 6)]
]
devoir.function("7", information, points=3, cases=trials, returns="numbers")

# %% tags=["solution"]
devoir.mistake(
    "7",
    lambda y, fitted, q: information(y, fitted, q - 1),
    "Il manque un paramètre : R compte les pentes, la constante et σ².",
)
devoir.mistake(
    "7",
    lambda y, fitted, q: information(y, fitted, q - 2),
    "Les pentes ne sont pas les seuls paramètres du modèle.",
)
devoir.mistake(
    "7",
    lambda y, fitted, q: np.array(information(y, fitted, q - 1)) - len(y) * (1 + np.log(2 * np.pi)),
    "C'est l'échelle de step, qui omet la constante de la log-vraisemblance et ne compte pas σ².",
)

# %% [markdown]
# ## Comparer les 256 modèles
#
# **Question 8 (2 points).** Le budget ne permet que **trois** mesures. Lesquelles donnent le plus grand $R^2$ ?

# %%
# <solution>
search = vt.regsubsets("rendement ~ .", wheat)
trio = search.table.set_index("size").loc[3, "terms"]
# </solution>
devoir.terms("8", trio, points=2)

# %% tags=["solution"]
devoir.mistake(
    "8",
    correlations["rendement"].drop("rendement").abs().nlargest(3),
    "Les trois mesures les plus corrélées au rendement se répètent en partie : comparez des modèles.",
)
devoir.mistake(
    "8", p_values.nsmallest(3), "Les p-valeurs du modèle complet ne désignent pas le meilleur trio."
)

# %% [markdown]
# **Question 9 (2 points).** Sans contrainte de budget, quelles sont les variables du modèle de meilleur $R^2$ ajusté ?

# %%
# <solution>
by_adjusted_r2 = search.best("adj_r2")
# </solution>
devoir.terms("9", by_adjusted_r2, points=2)

# %% tags=["solution"]
devoir.mistake(
    "9", full.terms, "Le modèle complet maximise toujours le R², mais pas ici le R² ajusté."
)
devoir.mistake("9", search.best("bic"), "C'est le choix du BIC, plus sévère que le R² ajusté.")

# %% [markdown]
# **Question 10 (2 points).** De combien le BIC du modèle complet dépasse-t-il le plus petit BIC des 256 modèles ?

# %%
# <solution>
smallest = search.table_with_null["bic"].min()
gap = vt.bic(full) - smallest
# </solution>
devoir.number("10", gap, points=2)

# %% tags=["solution"]
devoir.mistake(
    "10", smallest, "C'est le plus petit BIC : on demande son écart à celui du modèle complet."
)
devoir.mistake(
    "10",
    full.bic - smallest,
    "Vous mêlez deux conventions : statsmodels ne compte pas σ², vt.bic si.",
)
devoir.mistake("10", vt.aic(full) - search.table_with_null["aic"].min(), "C'est l'écart des AIC.")

# %% [markdown]
# **Question 11 (2 points).** Le directeur vous écrit : « Gardons simplement les variables significatives de la question 2 : les autres n'ont aucun lien avec le rendement. » Répondez-lui en cinq à huit lignes, entre triples guillemets (`"""…"""`). Appuyez-vous sur **vos** corrélations ou vos VIF, puis recommandez un modèle en justifiant le critère choisi.

# %%
# <solution>
reply = """Un test de Student juge une variable en présence de toutes les autres. Deux mesures
corrélées peuvent être non significatives toutes les deux alors que l'une est nécessaire : on ne
les retire donc pas d'un coup, et « non significative » ne veut pas dire « sans lien ». Il faut
comparer des modèles. Pour prévoir, je recommande celui de plus petit AIC ; si le coût des mesures
prime, celui de plus petit BIC, qui n'en demande jamais davantage."""
# </solution>
devoir.text("11", reply, points=2)

# %% [markdown] tags=["solution"]
# Barème : 1 point pour le test « en présence des autres », illustré par un nombre de la copie ; 1 point pour un modèle et un critère reliés à l'objectif.
