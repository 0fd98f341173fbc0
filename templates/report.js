// The report's script. The page can be read in full without it. The included files share one scope.
(() => {
"use strict";
{% include "script/basics.js" +%}
{% include "script/pointer.js" +%}
if (!one("#filters")) return; // a custom template has replaced the index
{% include "script/items.js" +%}
{% include "script/filters.js" +%}
{% include "script/listing.js" +%}
{% include "script/scrolling.js" +%}
{% include "script/overlay.js" +%}
{% if script_data.review %}
{% include "script/review_storage.js" +%}
{% include "script/review_upgrade.js" +%}
{% include "script/csv.js" +%}
{% include "script/review_file.js" +%}
{% include "script/review_matching.js" +%}
{% include "script/review_loading.js" +%}
{% include "script/review_controls.js" +%}
{% include "script/review_bar.js" +%}
{% endif %}
{% include "script/navigation.js" +%}
})();
