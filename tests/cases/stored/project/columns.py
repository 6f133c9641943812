import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

df = pd.read_csv("f.csv")
df["per_unit"] = df["price"] / df["units"]
cross_val_score(Ridge(), df[["per_unit", "price"]], df["price"])  # expect: LK302
cross_val_score(Ridge(), df[["customer_id", "refund"]], df["price"])  # expect: LK303
df["next"] = df["visits"].shift(-1)  # expect: LK304
cross_val_score(Ridge(), df[["next"]], df["price"])
