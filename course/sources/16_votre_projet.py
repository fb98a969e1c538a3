# %% [markdown] tags=["slide"]
# # Leçon 16 · Votre projet
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - lire votre propre fichier, et vérifier ce qui a été lu ;
# - choisir la réponse, les candidates et la famille du modèle ;
# - comparer les sélections, leur erreur et leur stabilité ;
# - rédiger une conclusion qui n'en dit pas trop.

# %% [markdown]
# **Prérequis :** les leçons 1 à 8 et 11 ; la leçon 9 pour des comptages ou une réponse en oui ou non ; la leçon 10 pour des lignes groupées. **Durée :** 90 minutes sur l'exemple, puis quelques heures sur vos données.
#
# Ce notebook est un **canevas**. Parcourez-le une première fois tel quel : il analyse un exemple, la pollution de Los Angeles. Déposez ensuite votre fichier (section 2), modifiez **une seule cellule**, celle des réglages (section 3), et exécutez tout à nouveau. Vous y trouverez trois sortes de textes :
#
# - **Sur l'exemple** commente l'ozone. Ces paragraphes ne diront rien de vos données : effacez-les avant de rendre votre travail.
# - **À rédiger** attend vos phrases. Double-cliquez sur la cellule, écrivez, puis faites Maj + Entrée.
# - Les **exercices** portent sur les données du cours ou sur de petits fichiers, jamais sur les vôtres. N'y réutilisez pas les noms du canevas (`data`, `formula`, `response`, `criterion`, `analysis`…) : vous écraseriez votre étude.
#
# Le barème est à la section 9 : lisez-le avant de commencer.

# %%
from pathlib import Path
from tempfile import mkdtemp
from textwrap import fill

import numpy as np
import pandas as pd
from IPython.display import display

import varsel_teach as vt
from varsel_teach.models.variables import quote
from varsel_teach.widgets.file_upload import FileUpload

scratch = Path(mkdtemp())  # un dossier temporaire, pour nos fichiers d'essai

# %% [markdown] tags=["slide"]
# ## 1. Lire un vrai fichier
#
# Jusqu'ici, les tableaux arrivaient propres. Le vôtre sortira d'un tableur, avec un titre, des virgules décimales et des trous.
#
# **Comment savoir que Python a lu ce que vous avez écrit ?**

# %% [markdown]
# Fabriquons un fichier tel qu'un Excel français l'enregistre : des points-virgules entre les colonnes, et les accents dans l'encodage de Windows, `cp1252`. Les triples guillemets permettent d'écrire un texte sur plusieurs lignes, et `scratch / "ble.csv"` désigne un fichier du dossier `scratch`.

# %% tags=["slide"]
content = """Essai de blé (valeurs inventées);;;
Parcelle;Variété;Rendement (q/ha);Coût
P1;Précoce;71,5;1 250,00 €
P2;Tardive;68,2;980,50 €
P3;Précoce;n.d.;1 100,00 €
P4;Tardive;74,9;1 310,25 €
Total;;214,6;4 640,75 €
"""

# %% tags=["slide"]
wheat_file = scratch / "ble.csv"  # valeurs inventées
wheat_file.write_text(content, encoding="cp1252")
wheat = vt.read_table(wheat_file)
print(wheat.attrs["label"])
wheat

# %% [markdown]
# `pd.read_csv` aurait demandé qu'on lui précise l'encodage, le séparateur, la virgule, le titre et le total, puis qu'on retire les euros. `vt.read_table` les a reconnus. Le rendement et le coût sont des nombres, `n.d.` est devenu `NaN` (le `NA` de R), et la ligne de total est écartée, ce que la fonction signale. Elle lit aussi les classeurs xlsx, xls et ods.

# %% [markdown] tags=["slide"]
# ### Quand le fichier est ambigu
#
# `1,250` : un kilo et quart, ou mille deux cent cinquante ?

# %% [markdown]
# Dans le fichier suivant, où `\t` est une tabulation et `\n` une fin de ligne, rien ne permet de le savoir. `try` tente une instruction ; si elle échoue, `except` récupère l'erreur, comme `tryCatch` dans R, et le notebook continue.

# %% tags=["fragment"]
parcels_file = scratch / "colis.txt"  # valeurs inventées
parcels_file.write_text("colis\tmasse\nA\t1,250\nB\t2,500\nC\t12,075\n")
try:
    vt.read_table(parcels_file)
except vt.VarselError as error:
    print(fill(str(error)))  # fill coupe les lignes trop longues

# %% [markdown]
# Plutôt que de risquer une erreur d'un facteur mille, la fonction s'arrête et nomme l'argument qui tranche. Vous seul savez d'où vient le fichier : ici, ce sont des kilos, écrits à la française.

# %% tags=["slide"]
vt.read_table(parcels_file, decimal=",")  # valeurs inventées

# %% [markdown] tags=["slide"]
# ### Les arguments de lecture
#
# | Dans le fichier | Argument |
# |:--|:--|
# | Plusieurs feuilles | `sheet="Mesures"` |
# | Séparateurs ambigus | `sep=";"`, `decimal=","` |
# | En-tête à la ligne 3 | `header=3` |
# | Unités à la ligne 2 | `skip_rows=[2]` |
# | Codes de valeur manquante | `na_values=["inconnu", 99]` |
# | Colonne à garder en texte | `text=["commune"]` |

# %% [markdown]
# Les lignes sont numérotées à partir de 1, comme dans le tableur. Attention : aucun message ne vous avertira d'un code comme 99, qui est un nombre comme un autre.
#
# ### Exercice 16.1 · Un fichier récalcitrant
#
# La cellule écrit les relevés (inventés) de six stations. Lisez ce fichier avec `vt.read_table`, sans le modifier, et calculez la pluie moyenne des stations où elle a été mesurée.

# %%
readings = """station;pluie;vent
;mm;km/h
A;12,4;18
B;panne;25
C;0;11
D;-999;32
E;31,7;-999
F;8,2;14
"""
rain_file = scratch / "pluie.csv"
rain_file.write_text(readings)
# <solution>
stations = vt.read_table(rain_file, skip_rows=[2], na_values=["panne", -999])
mean_rain = stations["pluie"].mean()
# </solution>
vt.exercise("16.1").check(mean_rain)

# %% [markdown] tags=["solution"]
# Les unités et le mot `panne` provoquent un message ; `-999`, non. Un fichier lu sans erreur n'est donc pas toujours un fichier bien lu : regardez le minimum et le maximum de chaque colonne.

# %% [markdown] tags=["slide"]
# ## 2. Déposer vos données
#
# - Une **ligne** par individu, une **colonne** par variable.
# - Une réponse : mesure, comptage, ou oui/non.
# - De préférence, cinq à trente candidates, et dix fois plus de lignes.
# - Une source que vous pouvez citer, et aucune donnée personnelle.
#
# Notre exemple : `ozone`, un an de mesures réelles à Los Angeles.

# %% [markdown]
# Cliquez sur **Déposer un fichier**. Il est copié dans le dossier `donnees`, à côté de ce notebook ; si un autre fichier y porte le même nom, il est renommé, pas écrasé. Votre choix est enregistré : après un redémarrage du noyau, c'est toujours votre fichier qui est lu. Le menu permet de revenir à l'exemple.
#
# Si un message réclame un argument de lecture, ajoutez-le entre les parenthèses : `FileUpload(decimal=",")`. Au-delà de 10 Mo environ, ne passez pas par le bouton : copiez vous-même le fichier dans `donnees`, exécutez la cellule, et choisissez-le dans le menu.
#
# ### Prédisez, puis essayez
#
# 1. Avant de déposer votre fichier, ouvrez-le dans un tableur. Combien de lignes et de colonnes devez-vous obtenir ?
# 2. Quelles colonnes seront du texte ? Une colonne de type « nombre » est-elle toujours une quantité ?

# %%
upload = FileUpload()
upload

# %% [markdown]
# **Sur l'exemple.** Il y a 366 lignes, une par jour de 1976, et seule `weekday` est du texte. Pourtant `month` n'est pas une quantité : c'est un code, à 12 valeurs distinctes. Notez aussi les 139 trous de `temp_el_monte`. Les autres colonnes décrivent la météo du jour ; celles en `inversion_` concernent la couche d'air chaud qui, en altitude, retient les polluants comme un couvercle. `vt.data_card("ozone")` donne le détail.
#
# La cellule suivante récupère le tableau, et rappelle d'où il vient. Pour chaque colonne de nombres, `describe` donne l'effectif (`count`), la moyenne (`mean`), l'écart type (`std`), les quartiles et les valeurs extrêmes : vérifiez ces dernières.

# %%
data = upload.read()
print(upload.source)
data.describe().T.round(1)

# %% [markdown]
# > **À rédiger · Les données.** D'où viennent-elles ? Que représente une ligne ? Quelle est votre question, et cherchez-vous à *expliquer* ou à *prédire* ? Les minimums et les maximums sont-ils plausibles ?
# >
# > *Votre texte.*

# %% [markdown] tags=["slide"]
# ## 3. Régler l'étude
#
# | La réponse est… | `family` |
# |:--|:--|
# | une mesure | `"gaussian"` |
# | un comptage | `"poisson"` |
# | à deux modalités | `"binomial"` |
#
# **À écarter :** identifiants, dates, colonnes trop trouées, et tout ce qui se calcule à partir de la réponse.
#
# **À grouper :** les lignes d'un même patient, village ou mois.

# %% [markdown]
# Les lignes d'un même groupe se ressemblent. Si elles sont réparties entre l'apprentissage et le test, l'erreur de prédiction paraît trop faible (leçon 10). La colonne `groups` sert à les garder ensemble ; il faut au moins trois groupes, et elle n'est pas candidate.
#
# Voici **la seule cellule à modifier**. Recopiez les noms tels que le widget les affiche, espaces et accents compris. Une liste vide s'écrit `[]`. Une colonne citée dans `factors` est traitée comme du texte, avec une indicatrice par modalité, sauf la première : c'est le `factor` de R. Fixez le critère maintenant, avant d'avoir vu un résultat.

# %% tags=["slide"]
# RÉGLAGES
response = "ozone"  # la colonne à expliquer
excluded = ["day", "weekday", "temp_el_monte"]  # les colonnes à écarter
family = "gaussian"  # ou "poisson", ou "binomial"
groups = "month"  # ou None, si les lignes sont indépendantes
factors = []  # les colonnes de nombres qui sont des codes
use_log = True  # modéliser ln(réponse) ? Pour une mesure positive
criterion = "BIC"  # ou "AIC"

# %% [markdown]
# La cellule repliée vérifie ces noms, puis écrit la formule du plus grand modèle ; comme dans R, un nom qui contient des espaces ou des symboles y figure entre accents graves. Si, plus bas, un message vous demande de retirer une colonne de la formule, ajoutez-la à `excluded`.

# %% tags=["folded"]
# Vérifie les réglages, puis écrit la formule.
if not (isinstance(excluded, list) and isinstance(factors, list)) or isinstance(groups, list):
    raise vt.VarselError(
        'Modifiez la cellule RÉGLAGES : excluded et factors sont des listes, comme ["nom"] ou [] ; '
        "groups est un seul nom, sans crochets, ou None."
    )
grouping = [groups] if groups else []
for name in [response, *excluded, *grouping, *factors]:
    if name not in data:
        raise vt.VarselError(
            f"Modifiez la cellule RÉGLAGES : « {name} » n'est pas une colonne. "
            f"{upload.source} contient : {', '.join(data.columns)}."
        )
if use_log and family != "gaussian":
    raise vt.VarselError(f"Modifiez la cellule RÉGLAGES : avec {family}, il faut use_log = False.")

candidates = [name for name in data if name not in [response, *excluded, *grouping]]
codes = [name for name in candidates if name in factors]
target = f"log({quote(response)})" if use_log else quote(response)
formula = f"{target} ~ ."
formula += "".join(f" - {quote(name)}" for name in [*excluded, *grouping, *codes])
formula += "".join(f" + factor({quote(name)})" for name in codes)
study = data.dropna(subset=grouping)  # une ligne sans groupe n'irait dans aucun bloc
print(formula)

# %% [markdown] tags=["slide"]
# ### Ce que coûtent les valeurs manquantes
#
# Tous les modèles sont comparés sur les **mêmes lignes** : celles où rien ne manque.

# %% tags=["fragment", "output-only"]
used = data[[response, *candidates, *grouping]]
complete = used.dropna()
print(f"Lignes gardées : {len(complete)} sur {len(data)} ; candidates : {len(candidates)}")
print(f"Sans écarter de colonne, il en resterait {len(data.dropna())}.")

# %% [markdown]
# **Sur l'exemple.** Nous étudions la météo : le jour du mois et celui de la semaine sont hors sujet. Écarter `temp_el_monte` fait passer de 203 à 330 lignes, et il reste une autre température au sol. Deux jours voisins ayant presque le même temps, nous groupons par mois. Enfin, l'ozone est une mesure positive et asymétrique, d'où le logarithme.
#
# > **À rédiger · Les choix.** Justifiez la famille, les groupes et chaque colonne écartée. Combien de lignes perdez-vous ? Ont-elles quelque chose en commun ?
# >
# > *Votre texte.*
#
# ### Exercice 16.2 · Le prix d'une colonne
#
# Écrivez `rows_gained(table, name)`, qui renvoie le nombre de lignes complètes que l'on **gagne** en écartant la colonne `name`. `table.drop(columns=name)` donne le tableau sans cette colonne.


# %%
def rows_gained(table, name):
    # <solution>
    return len(table.drop(columns=name).dropna()) - len(table.dropna())
    # </solution>


vt.exercise("16.2").check(rows_gained)

# %% [markdown] tags=["solution"]
# Le gain peut être inférieur au nombre de trous de la colonne : une ligne qui a un autre trou reste incomplète. Dans `ozone`, `temp_el_monte` manque 139 fois, et l'écarter rend 127 lignes.

# %% [markdown]
# ### Exercice 16.3 · Trouvez l'erreur
#
# Un médecin veut estimer la masse grasse `Bfat` des athlètes de `ais`. Il connaît leur sexe et leur sport, et dispose d'une balance, d'une toise et d'une prise de sang. Un camarade lui propose ce modèle, dont le $R^2$ est superbe :
#
# ```python
# vt.step("Bfat ~ .", ais, direction="backward", criterion="BIC")
# ```
#
# Lisez `vt.data_card("ais")`, sachant qu'ici la réponse est `Bfat`, et non `LBM`. Corrigez la formule (`. - nom` écarte une colonne), et donnez les variables retenues. N'appelez pas votre formule `formula` : ce nom sert à votre projet.

# %%
ais = vt.load_data("ais")
# <solution>
usable = vt.step("Bfat ~ . - LBM - SSF", ais, direction="backward", criterion="BIC").terms
# </solution>
vt.exercise("16.3").check(usable)

# %% [markdown] tags=["solution"]
# Avec le poids, la masse maigre `LBM` redonne la réponse : c'est une **fuite**. Les plis cutanés `SSF` sont une vraie mesure, mais le médecin ne l'aura pas. La validation croisée ne détecte aucun de ces deux défauts ; il faut lire la description des colonnes.

# %% [markdown]
# ### Exercice 16.4 · Un code n'est pas une quantité
#
# Dans `ozone`, expliquez `log(ozone)` par le mois seul, d'abord pris comme un nombre, puis comme un facteur, avec `factor(month)`. De combien l'AIC baisse-t-il ?

# %%
ozone = vt.load_data("ozone")
# <solution>
as_number = vt.lm("log(ozone) ~ month", ozone)
as_factor = vt.lm("log(ozone) ~ factor(month)", ozone)
aic_drop = vt.aic(as_number) - vt.aic(as_factor)
# </solution>
vt.exercise("16.4").check(aic_drop)

# %% [markdown] tags=["solution"]
# L'ozone monte jusqu'à l'été, puis redescend : une droite ne peut pas le suivre. Le facteur coûte dix coefficients de plus, et l'emporte de très loin. C'est à cela que sert le réglage `factors`.

# %% [markdown] tags=["slide"]
# ## 4. Regarder avant de modéliser
#
# - Les liens avec la réponse sont-ils des **droites** ?
# - Y a-t-il des points **isolés** ?
# - Quelles candidates **se répètent** ?

# %% [markdown]
# Pour rester lisibles, les figures ne montrent que la réponse, telle qu'elle est modélisée, et les candidates numériques qui lui sont le plus corrélées : quatre pour les nuages, dix au plus pour les corrélations. Ce tri ne sert qu'au dessin ; toutes les candidates participeront à la sélection.

# %% tags=["folded", "slide", "output-only"]
# Les nuages de points.
null_model = vt.glm(f"{target} ~ 1", complete, family)
y = pd.Series(null_model.model.endog, index=complete.index, name=target)
numeric = complete[candidates].drop(columns=codes).select_dtypes("number")
numeric = numeric.loc[:, numeric.nunique() > 1]
ranking = numeric.corrwith(y).abs().sort_values(ascending=False).index
ranked = pd.concat([y, numeric[ranking]], axis=1)
try:
    display(vt.pairs(ranked.iloc[:, :5]))
except vt.VarselError as error:
    print("Pas de nuages de points.", error)

# %% tags=["folded", "slide", "output-only"]
# Les corrélations.
try:
    display(vt.corrplot(ranked.iloc[:, :11]))
except vt.VarselError as error:
    print("Pas de corrélations.", error)

# %% [markdown]
# **Sur l'exemple.** Le logarithme de l'ozone croît à peu près en ligne droite avec les températures. `inversion_height` a un plafond, où s'empilent de nombreux jours. Surtout, `temp_sandburg`, `inversion_temp` et `pressure_height` sont très corrélées entre elles. Le VIF (leçon 2) mesure cette redondance ; il demande plus de lignes que de coefficients.

# %% tags=["slide", "output-only"]
try:
    display(vt.vif(vt.glm(formula, study, family)))
except vt.VarselError as error:
    print("Pas de VIF.", error)

# %% [markdown]
# **Sur l'exemple.** Le VIF d'`inversion_temp` atteint 18 : les autres candidates la prédisent presque. Si elle n'est pas retenue, il ne faudra pas en conclure qu'elle est sans lien avec l'ozone.
#
# > **À rédiger · L'exploration.** Décrivez deux liens avec la réponse, les points isolés et les groupes de variables redondantes. Quelles variables vous attendez-vous à retenir ?
# >
# > *Votre texte.*

# %% [markdown] tags=["slide"]
# ## 5. Sélectionner

# %% tags=["fragment"]
search = vt.step(formula, study, direction="both", criterion=criterion, family=family)
search

# %% [markdown]
# ### Prédisez, puis essayez
#
# 1. La deuxième variable la plus corrélée à la réponse entre-t-elle en deuxième ? Cherchez-la dans le tableau de chaque étape.
# 2. Avec l'autre critère, AIC ou BIC, le modèle sera-t-il plus grand ou plus petit ?

# %%
vt.explore(search)

# %% [markdown]
# **Sur l'exemple.** `inversion_temp`, deuxième par sa corrélation, n'entre pas : une fois `temp_sandburg` dans le modèle, `inversion_height` apporte davantage. L'AIC, moins sévère, va plus loin que les trois variables du BIC.
#
# > **À rédiger · La recherche.** D'où part-elle, quelles variables entrent ou sortent, et pourquoi s'arrête-t-elle ? Retient-elle celles que vous attendiez ?
# >
# > *Votre texte.*

# %% [markdown] tags=["slide"]
# ## 6. Mettre la sélection à l'épreuve
#
# `vt.compare` pose trois questions :
#
# 1. Les autres méthodes retiennent-elles **les mêmes variables** ?
# 2. Quelle est l'erreur sur des lignes **jamais vues** ?
# 3. Un **autre échantillon** donnerait-il le même modèle ?

# %% [markdown]
# La fonction lance les trois recherches pas à pas, la recherche exhaustive et le Lasso. Elle refait chaque sélection dans chaque bloc d'une validation croisée, puis la recherche pas à pas sur 200 échantillons bootstrap (leçon 11). Si vous avez déclaré des groupes, ils restent entiers dans les blocs comme dans les tirages. Comptez quelques secondes, et bien plus sur un grand tableau. Elle accepte au plus 500 colonnes ; au-delà, voyez les leçons 8 et 12.
#
# Affiché seul, `analysis` est un long rapport. Regardons-le par morceaux, à commencer par `.table`.

# %% tags=["slide", "output-only"]
analysis = vt.compare(formula, study, family, criterion=criterion, groups=groups)
for method, reason in analysis.contest.excuses.items():  # les méthodes impossibles ici
    print(method, ":", reason)
analysis.table

# %% [markdown]
# Chaque ligne donne les termes qu'une méthode retient sur toutes les données, son erreur hors échantillon (l'erreur quadratique moyenne pour une mesure, la déviance moyenne sinon) et l'erreur type de celle-ci. Le modèle nul, sans variable, et le modèle complet servent de repères. Dans votre code, les colonnes s'appellent `terms`, `cv_mean` et `cv_se`, et les lignes `forward`, `backward`, `both`, `exhaustive`, `lasso`, `null` et `full`.

# %% tags=["slide", "output-only"]
analysis.plot()

# %% [markdown]
# **Sur l'exemple.** Les quatre recherches retiennent les trois mêmes variables, et le Lasso y ajoute `visibility`. L'erreur tombe de 0,592 pour le modèle nul à 0,185. Le modèle complet obtient 0,192 : l'écart est bien inférieur à l'erreur type (0,019). Trois variables prédisent donc *aussi bien* que huit, sans que l'on puisse dire qu'elles prédisent mieux. Le Lasso fait un peu moins bien (0,215) : réglé à λ.1se (leçon 8), il rétrécit fortement ses coefficients.

# %% [markdown] tags=["slide"]
# ### La part d'erreur évitée
#
# $$1 - \frac{\text{erreur avec les variables retenues}}{\text{erreur sans aucune variable}}$$
#
# Pour une mesure, c'est un $R^2$ calculé **hors échantillon**. Nulle ou négative, elle signifie que la sélection ne prédit pas mieux que la moyenne.

# %% [markdown]
# ### Exercice 16.5 · Un $R^2$ honnête
#
# Sur `swiss`, lancez `vt.compare` pour `Fertility ~ .` avec le BIC. Quelle part de l'erreur du modèle nul la recherche dans les deux sens (`both`) évite-t-elle ? Donnez une proportion. N'appelez pas votre résultat `analysis` : ce nom sert à votre projet.

# %%
swiss = vt.load_data("swiss")
# <solution>
swiss_errors = vt.compare("Fertility ~ .", swiss, criterion="BIC").table["cv_mean"]
share = 1 - swiss_errors["both"] / swiss_errors["null"]
# </solution>
vt.exercise("16.5").check(share)

# %% [markdown] tags=["solution"]
# On évite 56 % de l'erreur, alors que le $R^2$ du modèle retenu vaut 70 %. Avec 47 lignes seulement, le $R^2$ est nettement trop optimiste.

# %% [markdown] tags=["slide"]
# ### La stabilité

# %% tags=["fragment"]
analysis.stability.plot()

# %% [markdown]
# Chaque barre est la part des tirages où la variable est retenue. Le trait à 60 % n'est qu'un repère : en deçà, tenez la variable pour fragile.
#
# **Sur l'exemple.** `temp_sandburg` et `inversion_height` sont retenues presque à chaque tirage, `humidity` sept fois sur dix, `visibility` une fois sur trois. La conclusion devra garder cette gradation.
#
# > **À rédiger · La sélection.** Sur quoi les méthodes s'accordent-elles ? Leurs écarts d'erreur dépassent-ils une erreur type ? Faites-vous mieux que le modèle nul ? Quelles variables sont fragiles, et ont-elles une doublure ?
# >
# > *Votre texte.*
#
# ### Exercice 16.6 · Retenue, mais fragile
#
# Sur `diabetes`, lancez `vt.compare` pour `y ~ .` avec le BIC. Quelles variables **du modèle retenu** (`.model.terms`) sont choisies dans moins de 60 % des tirages (`.stability.frequencies`) ?

# %%
diabetes = vt.load_data("diabetes")
# <solution>
trial = vt.compare("y ~ .", diabetes, criterion="BIC")
fragile = [name for name in trial.model.terms if trial.stability.frequencies[name] < 0.6]
# </solution>
vt.exercise("16.6").check(fragile)

# %% [markdown] tags=["solution"]
# `tc` et `ldl`, deux dosages du cholestérol, sont retenues moins souvent que `hdl`, qui n'est pas dans le modèle. On peut écrire que le cholestérol compte, mais pas désigner le bon dosage.

# %% [markdown] tags=["slide"]
# ## 7. Vérifier et interpréter

# %% tags=["fragment"]
model = analysis.model
model

# %% [markdown]
# C'est le modèle de la recherche dans les deux sens. Ses p-valeurs sont trop petites, puisque les mêmes données ont servi à le choisir (leçon 11) ; elles supposent en outre des lignes indépendantes. Passons aux résidus (leçon 7). Pour une réponse à deux modalités, il est normal qu'ils forment deux bandes ; pour un comptage, vérifiez aussi la surdispersion (leçon 9).

# %% tags=["slide", "output-only"]
model.plot()

# %% [markdown]
# **Sur l'exemple.** La courbe des résidus est presque plate, et leur dispersion diminue un peu vers la droite. Quelques jours, dont ceux d'indices 318 et 361, sont bien moins pollués que prévu. On les signale, sans les supprimer : rien ne dit que ce sont des erreurs de mesure.
#
# Reste à mesurer les effets. Le tableau suivant donne celui d'une hausse d'un écart type, ou, pour une variable à deux valeurs, du passage de l'une à l'autre. Une ligne comme `quartier[T.Gare]` compare la modalité `Gare` à celle de référence, qui n'a pas de ligne.
#
# Sans logarithme, l'effet s'ajoute à la réponse, dans son unité. Avec un logarithme ou une loi de Poisson, son exponentielle la multiplie ; avec `"binomial"`, ce facteur multiplie la cote $\pi/(1-\pi)$, et non la probabilité $\pi$.

# %% [markdown] tags=["slide"]
# ### La taille des effets
#
# Une variable augmente d'un écart type, les autres étant fixées : que devient la réponse ?

# %% tags=["folded", "fragment", "output-only"]
# La taille des effets.
columns = pd.DataFrame(model.model.exog, columns=model.params.index).drop(columns="Intercept")
rise = columns.std().where(columns.nunique() > 2, columns.max() - columns.min())
effects = pd.DataFrame({"Hausse": rise, "Effet": rise * model.params.drop("Intercept")})
if use_log or family != "gaussian":
    effects["Facteur, exp(effet)"] = np.exp(effects["Effet"])
effects.round(2)

# %% [markdown]
# **Sur l'exemple.** À humidité et à hauteur d'inversion égales, 14 °F de plus vont avec un ozone multiplié par 1,54.
#
# > **À rédiger · Le modèle.** Commentez les résidus. Traduisez deux effets en phrases, avec leurs unités. Si vous avez changé un réglage après avoir vu les résultats, dites lequel et pourquoi.
# >
# > *Votre texte.*

# %% [markdown] tags=["slide"]
# ## 8. Conclure
#
# 1. Les **données** et la question.
# 2. La **méthode** : candidates, critère, validation.
# 3. Le **modèle** : sens et taille des effets.
# 4. Sa **qualité** : erreur, stabilité, résidus.
# 5. Les **limites**.
#
# Écrivez pour quelqu'un qui ne lira pas votre code.

# %% [markdown]
# **Sur l'exemple**, cela donne :
#
# > Nous avons cherché lesquelles de huit mesures météorologiques permettent de prédire l'ozone à Los Angeles, sur les 330 jours complets de 1976. Selon le BIC, les recherches pas à pas et exhaustive en retiennent trois. Les autres étant fixées, un écart type de plus va avec un ozone multiplié par 1,54 pour la température à Sandburg, par 1,14 pour l'humidité, et par 0,81 pour la hauteur de la couche d'inversion.
# >
# > Sur des mois tenus à l'écart, l'erreur quadratique sur le logarithme vaut 0,185, contre 0,592 sans variable ; garder les huit mesures n'apporte rien de visible. La température et la hauteur d'inversion sont presque toujours retenues, l'humidité moins souvent. Quelques jours peu pollués sont mal prédits.
# >
# > L'étude ne couvre qu'une ville et une année, dont 36 jours manquent. Les températures sont trop corrélées pour que l'on sépare leurs rôles, et ces associations ne démontrent pas de cause.
#
# Une conclusion négative (« aucune méthode ne prédit mieux que la moyenne ») a autant de valeur, si elle est bien établie.

# %% [markdown]
# > **À rédiger · La conclusion.** Dix à quinze lignes, dans l'ordre des cinq points.
# >
# > *Votre texte.*
#
# ### Enregistrer le rapport
#
# `.save` écrit le rapport entier dans une page web, qui s'ouvre sans Python. Avec vos données, elle apparaît à côté de ce notebook, et une version précédente est renommée plutôt qu'écrasée. Celle de l'exemple va dans le dossier temporaire ; pour la lire, exécutez `analysis.save("exemple.html")`.

# %%
destination = scratch if upload.is_example else Path()
report = analysis.save(destination / "rapport.html")
print(f"{upload.source} : {report.name} est enregistré.")

# %% [markdown] tags=["slide"]
# ### Sans notebook
#
# Dans un terminal, une commande lit le fichier, sélectionne et écrit le rapport :
#
# ```sh
# varsel select donnees/air.csv --response ozone --criterion BIC --report air.html
# ```
#
# On y ajoute au besoin `--exclude day weekday`, `--groups month` ou `--family poisson`.

# %% [markdown]
# Remplacez `air.csv` et les noms de colonnes par les vôtres. Pour transformer la réponse, donnez `--formula "log(ozone) ~ ."` à la place de `--response`. `varsel select --help` liste les autres options. La commande fait les calculs ; les choix et la conclusion restent votre travail.

# %% [markdown] tags=["slide"]
# ## 9. Le barème, sur 20
#
# | Partie | Points |
# |:--|--:|
# | Données et choix | 5 |
# | Exploration | 2 |
# | Sélection | 4 |
# | Modèle | 3 |
# | Conclusion | 4 |
# | Forme | 2 |
#
# **On note la démarche, pas le $R^2$.**

# %% [markdown]
# Rendez ce notebook, le dossier `donnees` et `rapport.html`. Juste avant, redémarrez le noyau, exécutez toutes les cellules, et vérifiez que la section 2 nomme bien **votre** fichier. Voici le détail des points.
#
# | Partie | Pour avoir tous les points | Points |
# |:--|:--|--:|
# | Données | Source, individus et question sont précisés (1) ; la lecture est vérifiée (1) | 2 |
# | Choix | Famille et groupes sont justifiés (1), les exclusions aussi, sans fuite (1) ; les lignes perdues sont discutées (1) | 3 |
# | Exploration | Les figures sont commentées (1), les redondances repérées (1) | 2 |
# | Sélection | La recherche est expliquée (1) ; les méthodes sont comparées (1), leurs erreurs rapportées au modèle nul et à l'erreur type (1) ; la stabilité est discutée (1) | 4 |
# | Modèle | Les résidus sont examinés (1) ; deux effets sont traduits, avec leurs unités (2) | 3 |
# | Conclusion | Elle répond à la question, chiffres à l'appui (2), donne les limites (1), et ne tire ni cause ni preuve des p-valeurs (1) | 4 |
# | Forme | Tout s'exécute après un redémarrage (1) ; le texte est clair, sans reste de l'exemple (1) | 2 |
# | **Total** | | **20** |
#
# Aucun point ne dépend du $R^2$ obtenu. Si aucune variable n'est retenue, les deux points des effets vont à la discussion de ce résultat.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Un fichier lu sans erreur n'est pas toujours **bien lu**.
# - Réponse, candidates, groupes et critère se fixent **avant** de sélectionner.
# - Aucun algorithme ne repère une **fuite** à votre place.
# - Une erreur se compare à celle du **modèle nul**, avec son erreur type.
# - Une conclusion dit aussi ce qui est **fragile**.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# ozone <- read.csv("datasets/ozone.csv", stringsAsFactors = TRUE)
#
# # Un CSV d'un Excel français se lit ainsi :
# # read.csv2("donnees/mesures.csv", fileEncoding = "CP1252", na.strings = c("", "n.d."))
#
# jours <- na.omit(subset(ozone, select = -c(day, weekday, temp_el_monte)))
# mesures <- subset(jours, select = -month)
# pairs(mesures)
# round(cor(mesures), 2)
#
# choisir <- function(d) {
#   portee <- formula(lm(log(ozone) ~ ., data = d))
#   step(lm(log(ozone) ~ 1, data = d), scope = portee, k = log(nrow(d)), trace = FALSE)
# }
# modele <- choisir(mesures)
# summary(modele)
# plot(modele)
#
# # Validation croisée : la sélection est refaite sans le mois qui l'évalue.
# erreurs <- lapply(unique(jours$month), function(mois) {
#   test <- jours$month == mois
#   log(mesures$ozone[test]) - predict(choisir(mesures[!test, ]), mesures[test, ])
# })
# mean(unlist(erreurs)^2)
# ```
#
# Le modèle est le même. L'erreur diffère un peu, car ce code fait un bloc par mois, quand `vt.compare` répartit les douze mois en dix blocs. N'oubliez pas `na.omit` : sans lui, `step` s'arrête dès que le nombre de lignes change.
#
# ## Quiz

# %%
vt.quiz("16")
