// A classic script in the head, so that the first paint already has the right colours. The button
// in ui/toolbar.js stores a choice and fires "themechoice"; charts listen for "themechange".
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const chosen = localStorage.getItem("redtune-theme");
    document.documentElement.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };
  system.addEventListener("change", apply);
  addEventListener("themechoice", apply);
  apply();
}
