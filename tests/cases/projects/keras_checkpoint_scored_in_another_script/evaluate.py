from tensorflow import keras
from data import load

_, (x_test, y_test) = load()
print(keras.models.load_model("models/best.keras").evaluate(x_test, y_test))
