import * as M from '@mui/material';
import { useState } from 'react';
import { numbered, people, show } from './show.js';

show(function Controls({ say }) {
  const [open, setOpen] = useState('');
  const [anchor, setAnchor] = useState(null);
  const [tab, setTab] = useState(0);
  const close = () => setOpen('');
  const items = (names) => names.map((name) => <M.MenuItem key={name} value={name}>{name}</M.MenuItem>);
  const pick = (name) => (event) => say(name, event.target.value);
  return (
    <M.Stack spacing={2}>
      <M.TextField label="Name" onChange={pick('name')} />
      <M.TextField label="Notes" multiline onChange={pick('notes')} />
      <M.TextField label="Stock" select defaultValue="" onChange={pick('stock')}>{items(numbered)}</M.TextField>
      <M.Autocomplete options={people} onChange={(_, v) => say('owner', v)} renderInput={(p) => <M.TextField {...p} label="Owner" />} />
      <M.Autocomplete multiple options={people} onChange={(_, v) => say('team', v)} renderInput={(p) => <M.TextField {...p} label="Team" />} />
      <M.FormControlLabel label="Gift wrap" control={<M.Checkbox onChange={(_, v) => say('gift', v)} />} />
      <M.FormControlLabel label="Sound" control={<M.Switch onChange={(_, v) => say('sound', v)} />} />
      <M.RadioGroup onChange={pick('size')}>
        {['Small', 'Large'].map((size) => <M.FormControlLabel key={size} value={size} label={size} control={<M.Radio />} />)}
      </M.RadioGroup>
      <M.Slider aria-label="Volume" defaultValue={20} step={10} onChangeCommitted={(_, v) => say('volume', v)} />
      <M.Rating name="stars" onChange={(_, v) => say('stars', v)} />
      <M.Tabs value={tab} onChange={(_, v) => setTab(v)}><M.Tab label="Details" /><M.Tab label="Reviews" /></M.Tabs>
      <M.Accordion>
        <M.AccordionSummary>Returns</M.AccordionSummary>
        <M.AccordionDetails>Thirty days</M.AccordionDetails>
      </M.Accordion>
      <M.Tooltip title="Copies the link" describeChild><M.Button>Share</M.Button></M.Tooltip>
      <M.Button onClick={(event) => setAnchor(event.currentTarget)}>Actions</M.Button>
      <M.Menu anchorEl={anchor} open={!!anchor} onClose={() => setAnchor(null)}>
        <M.MenuItem onClick={() => (setAnchor(null), setOpen('dialog'))}>Edit</M.MenuItem>
      </M.Menu>
      <M.Dialog open={open === 'dialog'} onClose={close}>
        <M.DialogTitle>Edit task</M.DialogTitle>
        <M.DialogContent>
          <M.TextField label="Priority" select defaultValue="Low" onChange={pick('priority')}>{items(['Low', 'High'])}</M.TextField>
        </M.DialogContent>
        <M.DialogActions><M.Button onClick={() => setOpen('saved')}>Save</M.Button></M.DialogActions>
      </M.Dialog>
      <M.Snackbar open={open === 'saved'} message="Task saved" />
      <M.Button onClick={() => setOpen('drawer')}>Filters</M.Button>
      <M.Drawer open={open === 'drawer'} onClose={close} keepMounted><p>In stock only</p></M.Drawer>
      <M.Button component="label">Attach<input type="file" hidden onChange={(event) => say('file', event.target.files[0].name)} /></M.Button>
      <M.Pagination count={9} onChange={(_, v) => say('page', v)} />
    </M.Stack>
  );
});
